//! The reading options of programs with no subcommands.

use super::{Reader, row};

#[rustfmt::skip]
pub const READERS: &[Reader] = &[
    // The shell and the machine
    row("history", "", ""),
    row("jobs", "lnprs", ""),
    row("compgen", "abcdefgjksuvAGPSWXo", ""),
    row("date", "uRIdrfjvnz", "--date --utc --universal --iso-8601 --rfc-3339 --rfc-email --rfc-2822 --reference --file --debug --resolution"),
    row("hostname", "AdfiIsyV", "--fqdn --long --short --domain --ip-address --all-ip-addresses --all-fqdns"),
    row("ifconfig", "asvludmL", ""),
    row("mount", "ltvV", "--types --show-labels"),
    row("sysctl", "aAXbdehinNoqrtTxV", "--binary --ignore --names --values --pattern --deprecated"),
    row("blkid", "dhiklLnoOpsStuUV", "--label --uuid --output --match-tag --match-token --probe --info --list-one"),
    row("lsof", "abcCdEFghiKlLnNoOpPrRsStTuUvVwxX", ""),
    row("netstat", "aAbcCdefFgiIlmMnNoprstuvwWxLU", "--tcp --udp --listening --numeric --program --programs --route --statistics --interfaces --extend --wide"),
    row("ss", "aAbdefFHilmMnNoOprsStTuwxzZ", "--tcp --udp --unix --listening --numeric --processes --summary --extended --info --memory --no-header --options --resolve"),
    row("dmesg", "defHJkLlPprsStTuwWx", "--ctime --human --level --facility --follow --follow-new --kernel --userspace --reltime --notime --decode --since --until --time-format --nopager --raw"),
    row("journalctl", "abDefFgklmMnNopqrStuUx", "--unit --user --system --user-unit --lines --follow --since --until --priority --output --output-fields \
        --boot --list-boots --dmesg --reverse --grep --identifier --catalog --pager-end --disk-usage --utc --no-hostname --no-tail --full --no-full \
        --case-sensitive --directory --file --facility --field --fields --merge --cursor --after-cursor --show-cursor --header --verify --machine --namespace --root"),
    row("nvidia-smi", "", "-L -q -i -d -l -lms -x -u -m -h -s --list-gpus --query --query-gpu --query-compute-apps --format --id --display --loop --loop-ms --xml-format")
        .writing("--filename"),
    row("pkg-config", "", "--cflags --libs --modversion --exists --list-all --static --variable --print-variables --print-requires --print-provides --print-errors \
        --atleast-version --exact-version --max-version --cflags-only-I --libs-only-l --libs-only-L --path --validate").writing("--log-file"),
    row("apt-cache", "afhinqv", "--names-only --full --installed --important --recurse --no-recommends --no-suggests --no-all-versions"),
    row("man", "adfhkKLMsSwW", "--where --path --apropos --whatis --sections --locale --manpath"),
    row("info", "afhknwO", "--apropos --file --node --where --usage --show-options --subnodes").writing("-o --output"),
    row("crontab", "lu", ""),
    row("wipefs", "ahiJnOpqtV", "--no-act --noheadings --output --parsable --types"),
    row("badblocks", "bcesv", ""),
    row("parted", "jlms", "--list --machine --script"),

    // Text
    row("bat batcat", "AdfHlLmnpPrsSu", "--plain --number --language --line-range --highlight-line --style --theme --paging --wrap --tabs --show-all --decorations \
        --diff --file-name --terminal-width --list-languages --list-themes --chop-long-lines --squeeze-blank"),
    row("less zless", "aceEfFgGiIJKLmMnNpqQrRsSuUwWxX", "--quit-if-one-screen --no-init --RAW-CONTROL-CHARS --LINE-NUMBERS --chop-long-lines --ignore-case")
        .writing("-o -O --log-file --LOG-FILE"),
    row("pv", "abBcefFilLnNpqrstTWw", "--progress --timer --eta --rate --bytes --size --line-mode --rate-limit --name").writing("-o --output -P --pidfile"),
    row("rg", "aAbBcCdeEfFghHiIjlLmMnNopPqrsStTuUvVwxz.", "--regexp --file --glob --iglob --glob-case-insensitive --type --type-not --type-list --type-add --type-clear \
        --files --files-with-matches --files-without-match --count --count-matches --hidden --no-hidden --no-ignore --no-ignore-vcs --no-ignore-dot \
        --no-ignore-parent --no-ignore-global --no-ignore-files --no-ignore-exclude --no-require-git --ignore-file --unrestricted --follow --ignore-case \
        --smart-case --case-sensitive --fixed-strings --word-regexp --line-regexp --invert-match --multiline --multiline-dotall --pcre2 --engine \
        --line-number --no-line-number --column --no-column --heading --no-heading --with-filename --no-filename --only-matching --replace --context \
        --after-context --before-context --context-separator --no-context-separator --max-count --max-depth --maxdepth --max-columns --max-columns-preview \
        --max-filesize --sort --sortr --sort-files --stats --trim --vimgrep --pretty --passthru --passthrough --null --null-data --text --binary --encoding --crlf \
        --search-zip --threads --no-messages --no-config --colors --byte-offset --one-file-system --line-buffered --path-separator --include-zero \
        --no-unicode --debug --mmap --no-mmap --field-match-separator --stop-on-nonmatch"),
    row("ag ack", "aAbBcCfFgGhHiklLmnoQrRsStuUvwxz", "--ignore --ignore-dir --ignore-case --smart-case --literal --word-regexp --invert-match --hidden --count \
        --context --after --before --depth --files-with-matches --files-without-matches --file-search-regex --column --nogroup --group --noheading --nocolor \
        --numbers --vimgrep --stats --type --python --js --ts --go --rust --java --ruby --php --cpp --cc --html --css --shell --unrestricted --follow"),
    row("sort", "bcCdfghikmMnorRsStTuVz", "--output --key --field-separator --numeric-sort --general-numeric-sort --human-numeric-sort --version-sort --month-sort \
        --random-sort --reverse --unique --stable --ignore-case --ignore-leading-blanks --ignore-nonprinting --random-source --batch-size --dictionary-order --check --merge --sort --zero-terminated \
        --buffer-size --parallel --temporary-directory --debug"),
    row("shuf", "einorz", "--output --echo --input-range --head-count --repeat --zero-terminated --random-source"),
    row("iconv", "cflost", "--output --from-code --to-code --list"),
    row("uniq", "cdDfisuwz", "--count --repeated --all-repeated --unique --ignore-case --skip-fields --skip-chars --check-chars --group --zero-terminated"),
    row("sdiff diff3", "aAbBdeEHiIlmstTwWxXZ", "--width --left-column --suppress-common-lines --ignore-case --ignore-all-space --ignore-blank-lines --merge --text")
        .writing("-o --output"),
    row("base64 base32 basenc", "bdDhiw", "--decode --wrap --ignore-garbage --input --break --base64 --base64url --base32 --base32hex --base16 --z85")
        .writing("-o --output"),
    row("xxd", "abcCdeEghilnoprRsuv", "-ps -plain -revert -cols -len -seek -bits -include"),
    row("yq jaq", "cCeIjLMnNopPrRSVvyYf", "--output-format --input-format --prettyPrint --indent --no-colors --colors --no-doc --null-input --exit-status --unwrapScalar \
        --raw-output --raw-input --compact-output --sort-keys --yaml-output --slurp --arg --argjson --from-file --expression --tojson --tab"),
    row("sed gsed", "eEflnrsuz", "--expression --file --regexp-extended --separate --null-data --unbuffered --line-length --posix --debug --sandbox"),
    row("awk gawk mawk nawk", "bcefFMnNPrSv", "--field-separator --assign --source --posix --traditional --re-interval --sandbox --csv --bignum --lint"),
    row("xmllint", "", "--noout --format --xpath --valid --schema --relaxng --dtdvalid --html --recover --noblanks --nonet --noent --nowarning --pretty --c14n --encode \
        --huge --xinclude --nocdata --nsclean -noout -format").writing("-o --output -output"),

    // Files
    row("fd fdfind", "acdeEFghHiIjlLpqsStuo", "--extension --type --max-depth --min-depth --exact-depth --maxdepth --exclude --hidden --no-ignore --no-ignore-vcs \
        --unrestricted --glob --regex --fixed-strings --full-path --absolute-path --ignore-case --case-sensitive --follow --size --owner --print0 --list-details \
        --changed-within --changed-before --newer --older --max-results --prune --search-path --base-directory --strip-cwd-prefix --format --and --threads"),
    row("tree", "aAcCdDfFghiIJlLnNopPqQrsStuUvxX", "--filelimit --dirsfirst --filesfirst --prune --du --noreport --gitignore --charset --sort --si --inodes \
        --matchdirs --ignore-case --timefmt --fromfile --info"),
    row("file", "bEefFhiIkLlmnNrsvzZ", "--brief --mime --mime-type --mime-encoding --extension --dereference --no-dereference --keep-going --uncompress --special-files"),
    row("ffprobe", "", "-v -i -f -of -loglevel -hide_banner -print_format -output_format -pretty -show_format -show_streams -show_entries -show_frames -show_packets \
        -show_chapters -show_error -select_streams -count_frames -count_packets -read_intervals -sexagesimal -version -h").writing("-o"),
    row("identify", "", "-format -verbose -ping -quiet -list -version -units -precision -unique -moments"),
    row("cloc", "", "--by-file --by-file-by-lang --exclude-dir --exclude-ext --exclude-lang --include-lang --include-ext --match-f --not-match-f --match-d --not-match-d \
        --vcs --git --diff --csv --md --yaml --xml --hide-rate --sum-one --fullpath --timeout --show-lang --show-ext").writing("--out --report-file"),
    row("scc", "acdfilMnsvwx", "--by-file --format --sort --wide --exclude-dir --exclude-ext --include-ext --not-match --no-cocomo --no-complexity --no-duplicates --languages")
        .writing("-o --output"),
    row("tar gtar bsdtar", "aCfjJtTvXzZ", "--list --file --directory --gzip --gunzip --bzip2 --xz --zstd --lzma --auto-compress --wildcards --exclude --files-from \
        --full-time --numeric-owner --strip-components --force-local"),
    row("unzip", "acCdhlMpPqtvxzZms", ""),
    row("gzip gunzip bzip2 bunzip2 xz unxz zstd zstdcat", "cdefhklnNqtTvV", "--stdout --to-stdout --decompress --uncompress --list --test --keep --force --fast --best --threads --long")
        .writing("-o"),
    row("openssl", "", "-in -inform -outform -out -noout -text -dates -enddate -startdate -subject -issuer -serial -fingerprint -pubkey -modulus -hash -subject_hash -purpose \
        -ext -nameopt -checkend -checkhost -email -ocsp_uri -CAfile -CApath -untrusted -verbose -show_chain -partial_chain -hex -base64 -binary -hmac -verify -signature \
        -md5 -sha1 -sha224 -sha256 -sha384 -sha512 -a -A -d -e -r -c -v -help"),

    // The network
    row("curl", "aAbBcCdDeEfFgGhHiIjkLlmMnNoOpqrRsSTuUvVwxXyYzZ#", "--url --url-query --get --head --request --header --include --show-headers --location --location-trusted \
        --max-redirs --fail --fail-with-body --fail-early --show-error --no-progress-meter --progress-bar --insecure --compressed --globoff --no-buffer --output --output-dir \
        --write-out --dump-header --cookie --cookie-jar --user --user-agent --referer --range --max-time --connect-timeout --retry --retry-delay --retry-max-time \
        --retry-all-errors --retry-connrefused --max-filesize --limit-rate --speed-limit --speed-time --cacert --capath --cert --cert-type --key --proxy --proxy-user --noproxy \
        --socks5 --socks5-hostname --resolve --connect-to --interface --proto --proto-redir --tlsv1 --tlsv1.2 --tlsv1.3 --tls-max --http1.0 --http1.1 --http2 --http3 \
        --http2-prior-knowledge --ipv4 --ipv6 --basic --digest --ntlm --negotiate --anyauth --netrc --netrc-optional --netrc-file --oauth2-bearer --aws-sigv4 --path-as-is --raw \
        --parallel --disable --no-keepalive --time-cond --ssl-no-revoke --data --data-raw --data-binary --data-urlencode --stderr --trace --trace-time")
        .writing("--trace-ascii --libcurl --etag-save --hsts --alt-svc"),
    row("wget", "hOPqStTUvV", "-nv --output-document --spider --no-verbose --server-response --timeout --connect-timeout --read-timeout --tries --waitretry --retry-connrefused \
        --user-agent --header --method --no-check-certificate --max-redirect --no-cache --no-proxy --user --password --content-on-error --show-progress --inet4-only")
        .writing("-o -a --output-file --append-output --save-cookies --rejected-log --warc-file"),
    row("nc ncat netcat socat telnet ftp", "GnpsuvwzZ", "").writing("-o --output --hex-dump"),

    // Databases
    row("psql pgcli", "aAbcdeEfFhHlnpPqRStUvVwWxXz", "--command --file --dbname --host --port --username --set --variable --pset --list --csv --html --tuples-only --no-align \
        --expanded --field-separator --no-psqlrc --no-password --password --echo-all --echo-queries --single-transaction").writing("-o -L --output --log-file"),
    row("mysql mariadb mycli", "ABCDeEhHNnpPrsStuvVX", "--execute --host --user --password --port --database --socket --protocol --batch --raw --table --vertical --html --xml \
        --skip-column-names --column-names --default-character-set --ssl-mode --ssl-ca --skip-ssl --connect-timeout --login-path --defaults-file --defaults-extra-file")
        .writing("--tee"),
    row("sqlite sqlite3 duckdb", "", "-c -cmd -init -header -noheader -column -csv -json -line -list -table -box -markdown -html -tabs -quote -ascii -readonly -safe -batch -bail -echo \
        -separator -newline -nullvalue -version --header --noheader --column --csv --line --list --table --box --markdown --readonly --safe --batch --bail"),
    row("sqlcmd clickhouse-client clickhouse cqlsh snowsql usql cockroach", "bcCdeEfhikpPqQsSuUW", "--query --execute --host --port --user --password --database --format --url \
        --secure --insecure --certs-dir --keyspace --ssl").writing("--output"),
    row("redis-cli valkey-cli", "achinpru", "--user --pass --pattern --scan --count --raw --no-raw --csv --tls --cacert --cert --key --insecure --no-auth-warning").writing("--rdb"),
    row("mysqladmin mariadb-admin", "hpPsSuv", "--host --user --password --port --socket --protocol --wait --connect-timeout"),
];
