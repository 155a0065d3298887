//! The words of tool names, and what each says about a call. Each list is separated by spaces.

pub use crate::words::{Words, is_in};

/// Verbs that are a write wherever they stand in a name.
pub const WRITES: &str = "abort accept acknowledge ack activate add adjust alter amend append apply approve assign \
    attach authorize ban bind bump buy cancel checkin checkoff clean cleanup clear click clone close compact compress \
    configure confirm consume create deactivate decline decommission decr decrement del delete demote deny deprecate \
    dequeue deregister destroy detach disable discard disconnect dismiss downgrade drag drain drop duplicate edit \
    eject emit enable enqueue enroll erase evict expire expunge finalize flush flushall flushdb forget getdel getex \
    getset hdel hset incr increment init initialize initiate inject insert install kick kill leave lpop lpush mark \
    migrate mkdir modify move mutate mute mv notify nuke overwrite pause pay persist pop prepend promote provision \
    prune publish purge put reactivate reassign rebase reboot rebuild recreate redeem redeploy redo refresh \
    regenerate register reindex reinstall reject reload remember remove rename renew reopen reorder repair replace \
    rerun reschedule resend reserve reset resize restart restore resume retry revert revoke rewrite rm rmdir \
    rollback rotate rpop rpush sadd save sell send set shred shutdown snooze spawn spop srem submit subscribe \
    suspend terminate toggle truncate unarchive unassign unban unblock undelete undo unfollow uninstall unlink \
    unlock unpause unpin unpublish unregister unset unshare unstar unsubscribe unzip upsert vacuum void wipe \
    withdraw write xadd xdel zadd zrem";

/// Verbs that are also nouns. They are a write, unless a reading verb has made them its object: `get_upload_url`.
pub const MAY_WRITE: &str = "abandon adopt advance allocate allow annotate announce answer archive arm arrange ask \
    associate assume attest award blacklist block bookmark boost borrow broadcast build burn capture cast change \
    charge checkout cherry choose claim collect combine commence compile complete compose conclude connect continue \
    contribute convert copy cordon correct crawl curate cut debit declare decrease decrypt dedupe defer define \
    delegate deliver deposit designate dial disarm dispatch distribute divide download downvote draw dump elect \
    embed encrypt end enforce enrich enter equip escalate exit expand export expose extend favorite fill finish fire \
    fix flag flip focus follow force fork format forward freeze fulfil fulfill generate give grant halt handle heal \
    hide hold hover implement import improve increase ingest intercept interrupt introduce invite join keep launch \
    lend lift like link listen load lock login logout lower maintain make maximize mention mint mirror mix mount \
    navigate new nominate offboard onboard open optimize organize override pack park pass paste patch pick pin place \
    play plot poke populate prepare present press print process produce propose protect prove provide pull purchase \
    push quarantine quit raise react reap receive recover recycle redirect refactor refine relay relocate remind \
    render repay replay reply repost rescue resolve respond retire retweet revise roll say scaffold scale scroll \
    seal secure seed select settle setup share shift ship shuffle sign silence simulate skip sort speak spend split \
    squash stage stake star start stop store subtract supply swap switch sync take tap teach tell throw tidy touch \
    track train transform transition translate transmit trash trigger trim try tune turn tweak type unfreeze update \
    upgrade upload upvote use verify vote wake warm watch whitelist wire wrap zip";

/// Nouns that are also verbs. Before a reading verb they are its object: `commit_list`. Otherwise they may act.
pub const ACTING_NOUNS: &str = "alert backup bill book branch cache chat comment commit credit deploy draft email \
    exchange file fund index issue label log mail merge message note offer order plan post queue rate record refund \
    release report return review route schedule snapshot stash tag test trade transfer tweet";

/// Verbs that do whatever their arguments say.
pub const RUNS: &str = "call do eval evaluate exec execute invoke manage perform request run";

/// Verbs that only ever read.
pub const READS: &str = "browse calculate cat compare decompile describe disassemble discover echo enumerate exists \
    explain explore fetch find geocode geolocate get glob grep has hget hgetall inspect introspect is llen locate lrange ls mget \
    peek read recommend rerank retrieve sequentialthinking show smembers suggest summarize tail think whoami whois xrange \
    zrange";

/// Reading verbs that are also nouns, and so may be the object of a verb that is not known.
pub const MAY_READ: &str = "aggregate analyse analyze check count diff estimate extract list lookup preview query \
    recall research scan scrape search validate view";

/// Nouns that name what a reading tool returns.
pub const RESULTS: &str = "balance balances blame capabilities changelog content contents dbsize definition \
    definitions detail details diagnostic diagnostics directions docs documentation elevation forecast health \
    healthcheck help hierarchy history indexes info information insight insights logs me messages metadata metrics \
    outliers outline overview ping price prices profile ps quote references replies results retrieval schema schemas \
    screenshot size stat statistics stats status structure summary symbols top tree unread unreads usage version \
    versions weather";

/// Words whose meaning their neighbour settles. These pairs read.
pub const READING_PAIRS: &str = "ask+question browser+snapshot compute+route compute+routes console+messages \
    convert+currency convert+time convert+timezone convert+units current+time distance+matrix exchange+rate \
    generate+types generate+typescript git+diff git+log git+status head+object log+query network+requests next+task \
    open+nodes perplexity+ask perplexity+reason ping+host ping+server pod+log pods+log post+search resolve+address \
    resolve+dns resolve+domain resolve+ens resolve+library sequential+thinking take+screenshot who+am";

pub const WRITING_PAIRS: &str = "analyze+table browser+check check+box check+checkbox check+in check+item check+off \
    check+out check+todo extract+archive extract+function extract+method extract+tar extract+variable extract+zip \
    get+lock git+fetch list+item recall+email recall+message validate+invoice validate+order validate+payment \
    validate+picking";

pub const NOUN_PAIRS: &str = "ad+set app+store change+log change+request change+set daemon+set data+set data+store \
    make+api merge+request new+relic open+api place+details pull+request pull+requests record+set replica+set \
    result+set rule+set scale+set select+query stateful+set use+case vector+store";

/// Those results, and `list`, that a verb may also change.
pub const CHANGEABLE: &str = "balance balances changelog content contents definition definitions docs history indexes \
    list logs messages metadata metrics price prices profile quote references replies results schema schemas size \
    status structure tree version versions view";

/// Things that servers group their tools by, and that are no verb: `project_list`.
pub const SUBJECTS: &str = "account admin agent air app application article asset audio auth board bucket calendar campaign \
    card category channel chart city cloud cluster code coin column company config console contact container context \
    course crypto customer dashboard data database dataset device directory disk docker domain entity error event explorer \
    flight folder full game gateway git global graph group health helm host hotel image incident inbox instance inventory invoice \
    item job keyword knowledge kubectl library local market media member memory metric model module movie namespace network node object \
    package page paper people pipeline player playlist product project provider quick repo repository resource role \
    schema secret semantic server service sheet site source space sprint stack stock storage symbol system table task team text \
    thread ticket time todo token tool topic user vault vector video volume wallet weather web website wiki work worker workflow \
    workspace zone";

pub const NOUNS_LIKE_VERBS: &str = "affiliate candidate certificate climate coordinate corporate dbsize enterprise \
    estate exercise netlify private shopify spotify template weaviate";

/// A name that starts with one of these describes what is returned: `recent_orders`.
pub const ADJECTIVES: &str = "available current latest my nearby popular recent related similar trending upcoming";

pub const JOINS: &str = "and or then";
pub const PREPOSITIONS: &str = "as at by for from in into of on onto to with";

pub const DESTROYS: &str = "clear del delete destroy discard drop erase expunge flush flushall flushdb kill nuke \
    overwrite prune purge remove reset revoke rm rmdir shred terminate trash truncate uninstall unlink wipe";
pub const MOVES_MONEY: &str = "buy charge pay payment payout purchase refund sell swap trade transfer withdraw";
