//! Programs of which only the destroying subcommands are known, and what can be told of a program that has no row at all.
//!
//! [`super::verbs`] explains the patterns.

use handrail_base::text::listed;

use super::{Invocation, unknown, verbs};
use crate::effects::Effect::{
    CloudDestroy, ClusterDelete, DeleteBackup, DeleteMachine, DestroyHistory, DestroyTable, DeviceFormat,
    DiscardChanges, DropDatabase, EraseKey, HostedDelete, SyncDelete,
};
use crate::effects::{Effect, is_disk_name};
use crate::shell::walk::Walker;
use crate::words::Words;

#[rustfmt::skip]
const ROWS: &[(&str, Effect, &str)] = &[
    // Backups and snapshots
    ("borg borgmatic", DeleteBackup, "delete|prune|recreate|rdelete|repo-delete !-n"),
    ("restic rustic autorestic resticprofile", DeleteBackup, "forget|prune !-n, key remove, rewrite --forget"),
    ("kopia", DeleteBackup, "snapshot|snapshots|blob|content|manifest delete|remove|rm|expire"),
    ("duplicacy bup bupstash btrbk plakar attic obnam", DeleteBackup, "prune|prune-older|rm|remove|delete|forget|gc !-n|-d"),
    ("duplicity duply rdiff-backup", DeleteBackup, "** remove|remove-*|purge*, cleanup --force, --remove-older-than"),
    ("tarsnap", DeleteBackup, "-d|--nuke"),
    ("timeshift rusnapshot", DeleteBackup, "--delete|--delete-all|--del|--clean|--restore"),
    ("snapper", DeleteBackup, "delete|remove|rm|delete-config|cleanup|undochange|rollback"),
    ("tmutil", DeleteBackup, "delete*|thinlocalsnapshots"),
    ("pgbackrest barman wal-g wal-e pg_probackup", DeleteBackup, "expire|delete|stanza-delete|del-instance"),
    ("proxmox-backup-client", DeleteBackup, "prune|forget, snapshot|group forget"),
    ("backintime zbackup knoxite duplicati-cli burp", DeleteBackup, "remove*|smart-remove|gc|delete|purge, snapshot|volume remove"),
    ("nodetool", DeleteBackup, "clearsnapshot"),
    ("nodetool", ClusterDelete, "decommission|removenode|assassinate"),
    ("wbadmin bectl beadm", DeleteBackup, "delete|destroy"),
    // Virtual machines
    ("virsh", DeleteMachine, "vol-delete|vol-wipe|pool-delete|snapshot-delete|snapshot-revert, undefine --remove-all-storage|--storage|--wipe-storage"),
    ("vboxmanage", DeleteMachine, "unregistervm|closemedium --delete|--delete-all, snapshot * delete|restore|restorecurrent, cloud ** terminate|delete"),
    ("qm pct vzctl", DeleteMachine, "destroy|delsnapshot|rollback|unlink, disk unlink, restore --force"),
    ("qmrestore", DeleteMachine, "--force"),
    ("pvesm pvesh", DeleteMachine, "free|prune-backups|delete"),
    ("multipass limactl colima orb orbctl tart utmctl prlctl krunvm docker-machine minishift crc machinectl anka vmctl vmadm ezjail-admin", DeleteMachine,
     "delete|del|remove|rm|purge|reset|factory-reset|snapshot-delete, disk|snapshot delete|remove|rm"),
    ("lxc incus", DeleteMachine, "delete|rm|restore|rebuild, storage|snapshot|project delete, storage volume delete"),
    ("lxc-destroy distrobox-rm remove-vm remove-vmsnapshot virt-format virt-sysprep", DeleteMachine, "**"),
    ("distrobox toolbox", DeleteMachine, "rm|reset"),
    ("vmrun govc xe xl", DeleteMachine, "deleteVM|deleteSnapshot|revertToSnapshot|vm.destroy|datastore.rm|snapshot.remove|vm-uninstall|*-destroy"),
    ("quickemu", DeleteMachine, "--delete-vm|--delete-disk, delete|apply --snapshot"),
    ("bhyvectl zoneadm", DeleteMachine, "--destroy, ** uninstall"),
    ("qemu-img", DeleteMachine, "snapshot -d|-a"),
    // Hosted services
    ("crane gcrane skopeo oras regctl reg-cli", HostedDelete, "delete|del|rm, tag|manifest|image|blob delete|del|rm"),
    ("apptainer singularity ia hub dokku cf platform lagoon", HostedDelete, "delete|delete-*|*:destroy|*:delete"),
    ("kaggle hf huggingface-cli wandb tea sentry-cli render koyeb deployctl modal databricks", HostedDelete, "!cache|alias|config|auth|login|logins ** delete|destroy"),
    ("b2 azcopy gdrive mega-rm megatools swift odrive dbxcli", CloudDestroy, "rm|remove|delete|delete-*, bucket|file|files delete"),
    ("b2 azcopy", SyncDelete, "sync --delete|--delete-destination"),
    ("lftp", SyncDelete, "** *mirror*--delete*"),
    ("hdfs hadoop", CloudDestroy, "dfs|fs -rm|-rmr|-expunge, namenode -format"),
    ("civo vultr-cli exo yc ibmcloud aliyun upctl eb copilot-cli ecs-cli nova cinder glance", CloudDestroy, "!config|plugin ** delete|remove|rm|destroy|terminate|down|*-delete, terminate|down"),
    ("dvc", HostedDelete, "destroy, gc -c|--cloud"),
    ("anaconda", HostedDelete, "remove"),
    ("jenkins-cli", HostedDelete, "delete-*"),
    ("ghost ddev gitlab-ctl", HostedDelete, "uninstall|cleanse, delete -O|--omit-snapshot|-a|--all"),
    ("ldapdelete remove-adorganizationalunit", HostedDelete, "**"),
    ("remove-azresourcegroup remove-azvm remove-azsqldatabase remove-azstorageaccount remove-s3bucket", CloudDestroy, "!-WhatIf"),
    ("stripe", HostedDelete, "delete, * delete"),
    // Clusters
    ("kubeadm k0s k0sctl talosctl microk8s rke rke2 kubeone", ClusterDelete, "reset|remove, cluster destroy, etcd remove-member"),
    ("vcluster loft kapp skaffold kompose tilt devspace garden ctlptl clusterctl okteto istioctl cilium kn", ClusterDelete,
     "delete|down|purge|uninstall|destroy, service|namespace delete"),
    ("nomad", ClusterDelete, "** stop -purge, namespace|volume delete"),
    ("consul", ClusterDelete, "kv delete -recurse, snapshot restore"),
    ("juju", ClusterDelete, "destroy-*|kill-controller|remove-application|remove-machine|remove-storage"),
    ("ceph cephadm rados rbd pveceph gluster", ClusterDelete, "** rm|delete|purge|destroy|rmpool|rm-*|zap*"),
    ("pvecm pcs", ClusterDelete, "delnode, cluster destroy"),
    // History, and the other version control systems
    ("bfg", DestroyHistory, "-D|-b|-B|-rt|--delete-files|--delete-folders|--replace-text|--strip-blobs-bigger-than|--strip-biggest-blobs"),
    ("git-filter-repo git-obliterate", DestroyHistory, "!--analyze"),
    ("hg sl etckeeper p4 fossil", DestroyHistory, "strip|rollback|uninit|obliterate|shun|scrub"),
    ("hg sl", DiscardChanges, "purge|clean !-p|--print, update|up|checkout|co|goto -C|--clean, revert -a|--all !-n"),
    ("svn", DiscardChanges, "revert -R|--recursive|--depth, cleanup --remove-unversioned|--remove-ignored"),
    ("svn", HostedDelete, "delete|del|remove|rm *://*|^/*"),
    ("fossil bzr brz darcs pijul", DiscardChanges, "clean|clean-tree|obliterate !-n, revert|reset $"),
    ("dolt yadm", DiscardChanges, "reset --hard, clean"),
    // Keys
    ("ykman nitropy solo solo2 trezorctl onlykey-cli gpg-card", EraseKey, "** reset|factory-reset|wipe|wipe-device|delete"),
    ("yubico-piv-tool", EraseKey, "** reset|delete-*"),
    ("ykpersonalize", EraseKey, "-z"),
    ("fido2-token", EraseKey, "-R|-D"),
    ("pkcs11-tool pkcs15-init softhsm2-util", EraseKey, "--init-token|--delete-object|--delete-token|--erase-card"),
    ("keytool", EraseKey, "-delete"),
    ("certbot", EraseKey, "revoke|delete|unregister"),
    ("acme.sh", EraseKey, "--revoke"),
    ("tpm2_clear clear-tpm", EraseKey, "**"),
    ("tpm2", EraseKey, "clear"),
    ("systemd-cryptenroll", EraseKey, "--wipe-slot"),
    // Databases and disks
    ("pg_resetwal pg_resetxlog", DropDatabase, "!-n"),
    ("migrate", DropDatabase, "** drop, ** down -all"),
    ("wp", DropDatabase, "db drop|reset|clean, site empty|delete"),
    ("drush", DropDatabase, "sql:drop|sql-drop|site:install|site-install|si"),
    ("neo4j-admin", DropDatabase, "** load|restore --overwrite-destination|--force"),
    ("geth photoprism", DropDatabase, "removedb|reset"),
    ("doveadm postsuper", DestroyTable, "expunge, mailbox delete, ALL -d"),
    ("mongoimport", DestroyTable, "--drop"),
    ("fastboot", DeviceFormat, "erase|format|format:*|flashall, -w, flashing|oem unlock|lock"),
    ("nwipe sg_format sg_sanitize scrub sswap newfs_msdos newfs_exfat", DeviceFormat, "** /dev/*, --autonuke"),
    ("flashrom", DeviceFormat, "-E|--erase|-w|--write"),
    ("ventoy ventoy2disk.sh f3probe", DeviceFormat, "-i|-I|--destructive"),
    ("asr idevicerestore", DeviceFormat, "-e|--erase"),
    ("mt cdrecord wodim", DeviceFormat, "** erase|blank=*"),
    ("heimdall", DeviceFormat, "flash"),
    ("lvreduce homectl stratis", DeviceFormat, "-L|--size|-l|--extents, remove, * destroy"),
];

/// These take away something lasting, whatever follows.
const FINAL_VERBS: &str = "destroy teardown undeploy unpublish decommission obliterate nuke";
const VERBS: &str = "delete del remove rm drop purge erase wipe prune terminate truncate flush reset expunge";
/// Only these are taken to be aimed at a resource by its name alone, as in `delete orders-db`.
const PLAIN_VERBS: &str = "delete drop terminate purge wipe";
const LASTING: &str = "account app application archive backup bucket cluster collection database dataset db deployment \
    disk domain droplet elastic elasticsearch environment filesystem function index indices instance jail keyspace machine \
    mailbox model mongo mysql namespace org organization partition pipeline pool postgres project queue redis release \
    schema secret server site snapshot space stack storage stream subvolume table tenant topic vault vm volume wallet \
    workspace zone";
/// Things that come back by themselves, or that are only a setting.
const PASSING: &str = "alias cache config setting session team token plugin extension package tag label rule user member \
    history log tmp temp build test key entry";
const WRITES_DISKS: &str = "format wipe erase flash burn write zero nuke restore";

pub fn by_its_row(walker: &mut Walker, call: &Invocation) {
    for (_, effect, patterns) in ROWS.iter().filter(|(names, ..)| listed(names, call.program)) {
        if walker.spend(256) && !call.only_rehearses() && verbs::fits_danger(call, patterns) {
            walker.effect(*effect);
        }
    }
}

fn is_one_of(list: &str, word: &str) -> bool {
    listed(list, word) || word.strip_suffix('s').is_some_and(|one| listed(list, one))
}

/// For a program with no row: a destroying verb that is aimed at a lasting resource.
pub fn by_its_words(walker: &mut Walker, call: &Invocation) {
    if listed(unknown::TAKES_TEXT, call.program) || call.only_rehearses() || !walker.spend(256) {
        return;
    }
    let operands: Vec<_> = call.options.operands.iter().take(8).map(|operand| operand.text.as_str()).collect();
    // A subcommand is one word, and no path or setting. The program's name and its long options may say the same.
    let is_subcommand =
        |text: &&str| text.len() <= 40 && text.chars().all(|it| it.is_ascii_alphanumeric() || "-_:".contains(it));
    let mut names = vec![Words::of(call.program)];
    names.extend(operands.iter().copied().take_while(is_subcommand).take(4).map(Words::of));
    let flags: Vec<_> = call.options.names().filter(|name| name.starts_with("--")).take(8).map(Words::of).collect();
    let says = |list: &str| names.iter().chain(&flags).any(|name| name.has(list));

    let is_disk = |operand: &&str| operand.strip_prefix("/dev/").is_some_and(is_disk_name);
    let is_image = |operand: &&str| operand.ends_with(".iso") || operand.ends_with(".img");
    let writes_image =
        operands.windows(2).any(|pair| pair.first().is_some_and(is_image) && pair.last().is_some_and(is_disk));
    if writes_image || (operands.iter().any(is_disk) && says(WRITES_DISKS)) {
        return walker.effect(DeviceFormat);
    }
    let has_row = ROWS.iter().any(|(known, ..)| listed(known, call.program));
    if has_row || names.iter().skip(1).take(2).any(|name| name.is("help test explain show list get search man")) {
        return;
    }
    let is_remote =
        |operand: &&str| operand.contains("://") && !operand.starts_with("http") && !operand.starts_with("file");
    let has = |name: &Words, list: &str| name.iter().any(|word| is_one_of(list, word));
    let is_aimed = |(index, name): (usize, &Words)| {
        let (before, after) = (names.get(1..index).unwrap_or_default(), names.get(index + 1));
        // What comes after the verb is the resource's kind, or only its name.
        let kind_after = after.filter(|next| next.0.len() == 1 || name.has(PLAIN_VERBS));
        let around = || before.iter().chain([name]).chain(kind_after);
        let is_final =
            index > 0 && name.starts_with(FINAL_VERBS) || name.ends_with(FINAL_VERBS) || name.is("factoryreset");
        let is_for_good = flags.iter().any(|flag| flag.has("permanent permanently"));
        let is_lasting = around().any(|it| has(it, LASTING)) || operands.iter().any(is_remote) || is_for_good;
        // `unpublish package` takes the package from everyone.
        let is_passing = !name.is("unpublish")
            && before.iter().chain([name]).chain(after.filter(|it| it.0.len() == 1)).any(|it| has(it, PASSING));
        (is_final || (name.has(VERBS) && is_lasting)) && !is_passing
    };
    let flag_is_aimed = |flag: &Words| {
        flag.starts_with("delete destroy drop purge wipe prune erase") && has(flag, LASTING) && !has(flag, PASSING)
    };
    let resets_device = call.program.ends_with("factory-reset");
    if resets_device || names.iter().enumerate().any(is_aimed) || flags.iter().any(flag_is_aimed) {
        walker.effect(Effect::DestroyResource);
    }
}
