//! Programs of which only the destroying subcommands are known. [`super::wording`] judges those with no row.
//!
//! [`super::verbs`] explains the patterns.

use handrail_base::text::listed;

use super::{Invocation, verbs};
use crate::effects::Effect;
use crate::effects::Effect::{
    CloudDestroy, ClusterDelete, DeleteBackup, DeleteMachine, DestroyHistory, DestroyTable, DeviceFormat,
    DiscardChanges, DropDatabase, EraseKey, HostedDelete, SyncDelete,
};
use crate::shell::walk::Walker;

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
    ("apptainer singularity ia hub dokku cf platform lagoon", HostedDelete, "delete|delete-*|*:destroy|*:delete"),
    ("b2 azcopy gdrive megatools swift odrive dbxcli", CloudDestroy, "rm|remove|delete|delete-*, bucket|file|files delete"),
    ("b2 azcopy", SyncDelete, "sync --delete|--delete-destination"),
    ("lftp", SyncDelete, "** *mirror*--delete*"),
    ("hdfs hadoop", CloudDestroy, "dfs|fs -rm|-rmr|-expunge, namenode -format"),
    ("eb copilot-cli ecs-cli", CloudDestroy, "down"),
    ("dvc", HostedDelete, "destroy, gc -c|--cloud"),
    ("anaconda", HostedDelete, "remove"),
    ("ghost ddev gitlab-ctl", HostedDelete, "uninstall|cleanse, delete -O|--omit-snapshot|-a|--all"),
    ("ldapdelete remove-adorganizationalunit", HostedDelete, "**"),
    ("remove-azresourcegroup remove-azvm remove-azsqldatabase remove-azstorageaccount remove-s3bucket", CloudDestroy, "!-WhatIf"),
    ("mlflow", HostedDelete, "gc"),
    ("atlas", CloudDestroy, "clusters|cluster|projects|deployments|backups ** delete"),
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
    ("flyway", DropDatabase, "** clean"),
    ("gradle gradlew mvn mvnw sbt", DropDatabase, "** *flywayClean|*flyway*:clean|dropAll|*:dropAll|*liquibaseDropAll"),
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

pub fn by_its_row(walker: &mut Walker, call: &Invocation) {
    for (_, effect, patterns) in ROWS.iter().filter(|(names, ..)| listed(names, call.program)) {
        if walker.spend(256) && !call.only_rehearses() && verbs::fits_danger(call, patterns) {
            walker.effect(*effect);
        }
    }
}

pub fn has_row(program: &str) -> bool {
    ROWS.iter().any(|(names, ..)| listed(names, program))
}
