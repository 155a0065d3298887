//! Clients of clouds, clusters, code hosts and the machine's own services. [`super::verbs`] explains the patterns.

use handrail_base::text::listed;

use super::Does::Subcommands;
use super::verbs::{NONE, Verbs};
use super::{Invocation, Program, containers, database, http, network, readers, row, system, verbs};
use crate::effects::Effect;
use crate::effects::Effect::{
    CloudDestroy, ClusterDelete, DeleteVolume, DeviceFormat, DropDatabase, HostedDelete, PruneVolumes, Publish,
    SecretPrint, Shutdown, SyncDelete,
};
use crate::shell::options::Options;
use crate::shell::walk::Walker;

#[rustfmt::skip]
pub const PROGRAMS: &[Program] = &[
    row("docker podman nerdctl docker-compose podman-compose", "-H -f -p --host --context --file --project-name --profile --env-file --project-directory --format --filter", Subcommands(&Verbs {
        reads: "ps|images|logs|inspect|version|info|stats|top|port|history|diff|search|events|ls, config !-o|--output $, \
                container|image|volume|network|context|buildx|manifest|service|node|stack ls|list|ps|inspect|logs|history|show|version, \
                system df|info, compose ps|logs|ls|images|top|version|port, compose config !-o|--output",
        effects: &[
            (PruneVolumes, "system prune --volumes, volume prune, system reset, volume rm|remove …"),
            (DeleteVolume, "volume rm|remove, compose down -v|--volumes, down -v|--volumes"),
            (ClusterDelete, "stack|service|secret|config rm|remove, swarm leave -f|--force"),
            (Effect::DeleteMachine, "machine rm|reset"),
            (Publish, "push, image push"),
        ],
        special: Some(containers::docker), ..NONE
    })),
    row("kubectl oc k microk8s.kubectl", "-n -l -o -f -c -k --namespace --context --kubeconfig --cluster --selector --output --filename --container --grace-period", Subcommands(&Verbs {
        reads: "get|describe|logs|top|explain|version|api-resources|api-versions|events|diff|wait, cluster-info $, auth can-i|whoami, \
                config view|current-context|get-*, rollout status|history, kustomize !-o|--output",
        effects: &[
            (ClusterDelete, "delete !po|pod|pods|pod/*|pods/*|job|jobs|job/*, delete --all|-A|--all-namespaces, delete -f|-k|--filename|--kustomize, drain, delete-project"),
            (SecretPrint, "config view --raw|--flatten"),
        ],
        special: Some(kubectl), ..NONE
    })),
    row("helm helmfile", "-n -f --namespace --kube-context --values --set", Subcommands(&Verbs {
        reads: "list|ls|status|get|history|show|search|version|env|lint, template !--output-dir|--post-renderer, repo|dependency|plugin list",
        effects: &[(ClusterDelete, "uninstall|delete|del|un|destroy")], ..NONE
    })),
    row("eksctl kops argocd flux velero", "", Subcommands(&Verbs {
        reads: "get|version, * get|list", effects: &[(ClusterDelete, "delete|uninstall, * delete")], ..NONE
    })),
    row("kind k3d minikube", "--name --profile", Subcommands(&Verbs { reads: "get|version|status|ip, * list", effects: &[(ClusterDelete, "delete, cluster|registry|node delete|del|rm")], ..NONE })),
    row("terraform tofu terragrunt", "-var -var-file -target", Subcommands(&Verbs {
        reads: "show|validate|output|version|graph, providers $, state list|show, workspace list|show, fmt -check, plan !-out|-generate-config-out",
        effects: &[(CloudDestroy, "destroy|destroy-all, apply -destroy|--destroy, run-all|run destroy, state rm, workspace delete")], ..NONE
    })),
    row("pulumi cdk cdktf serverless sls sam sst amplify azd", "-s -C --stack --cwd --stage --profile", Subcommands(&Verbs {
        reads: "version|whoami|about, stack ls|output|history",
        effects: &[(CloudDestroy, "destroy|down|remove|delete, stack rm, state delete, env rm|remove * $"), (SecretPrint, "--show-secrets")], ..NONE
    })),
    row("aws awslocal", "--profile --region --output --query --endpoint-url", Subcommands(&Verbs {
        reads: "* describe-*|list-*|batch-get-*|head-*|lookup-*|filter-*|search-*|validate-*|scan|query|wait|help, s3 ls, logs tail, configure list|get, \
                s3api get-bucket-*|get-public-*|get-object-*, !s3api|*media*|glacier|apigateway|appconfig* get-*",
        effects: &[
            (CloudDestroy, "!sqs delete-*|terminate-*|batch-delete-*|admin-delete-*|deregister-image|schedule-key-deletion|close-account, sqs delete-queue|purge-queue, s3 rb, s3 rm --recursive"),
            (SyncDelete, "s3 sync * *://* --delete"),
            (SecretPrint, "secretsmanager get-secret-value, ssm get-parameter* --with-decryption, configure export-credentials, configure get *secret*"),
        ],
        spared: "* delete-tags|delete-*-tagging|delete-message*|delete-change-set, s3api delete-object, dynamodb delete-item",
        downloads: "s3 cp", special: Some(verbs::upload), ..NONE
    })),
    row("gcloud az doctl hcloud linode-cli oci scw openstack", "-n -g -o --project --zone --region --format --filter --name --resource-group --query --output --subscription --command", Subcommands(&Verbs {
        reads: "info|version, ** list|ls|describe|show|get-value|get-iam-policy $, logging read, ** logs read, storage ls|cat|du, config get|get-value, \
                * list|describe|show * $, * !create|delete|deploy|update|ssh|set list|describe|show|get * $, * * !create|delete|deploy|update|ssh|set list|describe|show * $",
        effects: &[
            (CloudDestroy, "!config|extension|components ** delete|delete-batch|delete-manifest|destroy|purge|terminate|rebuild, storage rm -r|-R|--recursive"),
            (SyncDelete, "storage rsync * *://* --delete-unmatched-destination-objects, storage blob sync --delete-destination"),
            (SecretPrint, "secrets versions access, ** print-access-token, account get-access-token, keyvault secret show"),
        ],
        spared: "tag delete", downloads: "storage cat", special: Some(containers::remote_command), ..NONE
    })),
    row("gsutil s3cmd s5cmd rclone mc", "", Subcommands(&Verbs {
        reads: "ls|lsd|lsl|lsf|du|stat|cat|size|version|listremotes",
        effects: &[
            (CloudDestroy, "rb|purge|delete|cleanup, rm|del -r|-R|--recursive, rm *[*]"),
            (SyncDelete, "rsync * *://* -d, sync * *://* --delete|--delete-removed, mirror --remove"),
        ],
        downloads: "cat", special: Some(verbs::upload), ..NONE
    })),
    row("influx etcdctl kafka-topics kafka-topics.sh rpk rabbitmqctl", "--bootstrap-server --topic", Subcommands(&Verbs {
        reads: "version|ping|status|list_*, bucket|topic|member list, --list|--describe !--delete|--alter|--create $",
        effects: &[
            (DropDatabase, "bucket|org delete, reset|force_reset|delete_vhost"),
            (Effect::DestroyTable, "topic delete, delete --bucket|-b, --delete, del --prefix, purge_queue|delete_queue"),
        ], ..NONE
    })),
    row("pm2 adb xcodebuild", "", Subcommands(&Verbs { reads: "list|ls|status|logs|describe|devices|version, -list|-showsdks $", ..NONE })),
    row("bq", "--project_id --location", Subcommands(&Verbs { reads: "ls|show|head|version", effects: &[(CloudDestroy, "rm")], special: Some(query), ..NONE })),
    row("gh glab", "-R -X -f -F -H -q -t -b --repo --method --field --raw-field --header --jq --json --title --body --input --template", Subcommands(&Verbs {
        reads: "status|search|version, pr|mr|issue|repo|run|workflow|release|gist|label|secret|variable|cache|project|ruleset|ci|extension|org \
                list|ls|view|status|diff|checks|watch, auth status, config get|list",
        effects: &[
            (HostedDelete, "repo|release|project|issue|secret|gist|codespace|cs delete, repo archive, secret remove"),
            (SecretPrint, "auth token, auth status -t|--show-token"),
            (Publish, "release create|upload"),
            (Effect::ForcePush, "repo sync --force"),
        ],
        downloads: "api, gist|snippet view, release download", special: Some(code_host), ..NONE
    })),
    row("heroku", "-a --app", Subcommands(&Verbs {
        reads: "apps|ps|releases|addons $, apps:info|logs|status|pg:info",
        effects: &[(HostedDelete, "destroy|*:destroy|apps:delete, * destroy"), (DropDatabase, "pg:reset, pg reset")], special: Some(containers::remote_command), ..NONE
    })),
    row("fly flyctl vagrant", "-a -C -c --app --command", Subcommands(&Verbs {
        reads: "status|logs|version|global-status, * list|ls|show|status",
        effects: &[(HostedDelete, "destroy, apps|app|volumes|volume|vol|machine|machines|postgres|pg|mpg|redis|storage destroy|delete"), (Effect::DeleteMachine, "snapshot delete")], special: Some(containers::remote_command), ..NONE
    })),
    row("vercel netlify firebase railway wrangler supabase turso pscale neonctl", "--project --command", Subcommands(&Verbs {
        reads: "ls|list|whoami|status|logs|inspect|*:list, !deploy list|ls $",
        effects: &[
            (HostedDelete, "remove|rm|delete|down|*:delete|database:remove|hosting:disable, project|projects|domains|d1|db|database|databases|branch|branches|volume|environment|group|queues|vectorize rm|remove|delete|destroy, \
                            r2|kv|pages bucket|namespace|project delete, storage rm -r|--recursive"),
            (DropDatabase, "db reset, stop --no-backup, branches reset|restore"),
        ],
        special: Some(query), ..NONE
    })),
    row("vault bao op pass gopass doppler infisical aws-vault sops", "", Subcommands(&Verbs {
        reads: "status|whoami|version|list|ls",
        effects: &[(SecretPrint, "read|show|decrypt, kv|item|secrets get, secrets $, -d|--decrypt"), (CloudDestroy, "kv destroy, kv metadata delete, secrets disable, vault|projects|configs|environments|document delete|rm, item delete|rm !--archive, rm|remove|delete -r|--recursive")],
        runs: "run exec --", ..NONE
    })),
    row("gpg gpg2", "", Subcommands(&Verbs {
        reads: "--list-keys|--list-secret-keys|--verify|--fingerprint", 
        effects: &[(SecretPrint, "--export-secret-keys|--export-secret-subkeys"), (Effect::EraseKey, "--delete-secret-keys|--delete-secret-key|--delete-secret-and-public-key|--delete-secret-and-public-keys")], ..NONE
    })),
    row("systemctl launchctl service", "", Subcommands(&Verbs {
        reads: "status|show|cat|list|print|is-*|list-*, * status $",
        effects: &[(Shutdown, "poweroff|reboot|halt|kexec|emergency|rescue")], runs: "asuser bsexec", special: Some(service), ..NONE
    })),
    row("ip", "", Subcommands(&Verbs { reads: "a|addr|address|r|route|l|link|neigh $, a|addr|address|r|route|l|link|neigh show|list|get", runs: "netns vrf", ..NONE })),
    row("diskutil", "", Subcommands(&Verbs {
        reads: "list|info, apfs list", effects: &[(DeviceFormat, "erase*|zeroDisk|randomDisk|secureErase|partitionDisk|reformat, apfs delete*|erase*")], ..NONE
    })),
    row("zfs zpool btrfs cryptsetup nvme mdadm hdparm", "", Subcommands(&Verbs {
        reads: "list|status|get",
        effects: &[(Effect::DeleteBackup, "rollback -r|-R"), (DeviceFormat, "destroy|labelclear|luksFormat|luksErase|luksKillSlot|luksRemoveKey|erase|format|sanitize|delete-ns|write-zeroes, subvolume delete, --zero-superblock|--create|--security-erase")], ..NONE
    })),
    row("lvremove vgremove pvremove pvcreate", "", Subcommands(&Verbs { effects: &[(DeviceFormat, "*")], ..NONE })),
];

fn kubectl(walker: &mut Walker, call: &Invocation) -> bool {
    let shows_values = call
        .options
        .value("-o --output")
        .is_some_and(|form| !listed("name wide", &form.text) && !form.text.contains("metadata"));
    // Here it names no account, and saves a CPU or memory profile.
    if call.options.has("--profile") {
        walker.changes();
    }
    let kind = call.options.operand(1).split('/').next().unwrap_or_default();
    if call.options.operand(0) == "get" && listed("secret secrets", kind) && shows_values && !walker.capturing {
        walker.effect(Effect::SecretPrint);
    }
    // In `delete pod/a deploy/b` each operand has a kind of its own.
    let mut kinds = call.options.operands.iter().filter_map(|operand| Some(operand.text.split_once('/')?.0));
    if call.options.operand(0) == "delete"
        && !call.only_rehearses()
        && call.options.operand(1).contains('/')
        && kinds.any(|kind| !listed("po pod pods job jobs", kind))
    {
        walker.effect(ClusterDelete);
    }
    containers::kubectl(walker, call)
}

fn code_host(walker: &mut Walker, call: &Invocation) -> bool {
    let options = &call.options;
    if listed("gist release", options.operand(0)) && listed("create upload", options.operand(1)) {
        options.operands.iter().skip(2).for_each(|file| network::send(walker, file, false));
    }
    if options.operand(0) != "api" {
        return false;
    }
    readers::check_subcommand(walker, call.program, call.args, call.valued);
    let method = options.value("-X --method").map(|method| method.text.to_ascii_uppercase());
    let fields = || options.values("-f -F --field --raw-field --input");
    let is_query = options.operand(1) == "graphql"
        && !options.has("--input")
        && fields().all(|field| field.is_known() && !field.text.contains("mutation") && !field.text.contains("=@"));
    match method.as_deref() {
        Some("GET") => {}
        None if is_query || fields().next().is_none() => {}
        Some("DELETE") if http::is_hosted_whole(options.operand(1)) => walker.effect(Effect::HostedDelete),
        Some("DELETE") => walker.effect(Effect::RemoteDelete),
        _ if fields().any(|field| http::deletes_by_mutation(&field.text)) => walker.effect(Effect::RemoteDelete),
        _ => walker.changes(),
    }
    true
}

/// `bq query`, `wrangler d1 execute` and `turso db shell` take SQL.
fn query(walker: &mut Walker, call: &Invocation) -> bool {
    if call.has_word("query execute shell") {
        Options::parse(call.args, "--file").value("--file").inspect(|file| database::statements_from(walker, file));
        database::statements(walker, call.input);
        call.options
            .value("--command")
            .or(call.options.operands.last().copied())
            .map(|text| database::statements(walker, text));
    }
    false
}

fn service(walker: &mut Walker, call: &Invocation) -> bool {
    let is_own = |arg: &str| arg.split(['.', '/']).any(system::names_handrail);
    if call.has_word("stop kill disable mask unload bootout remove") && call.args.iter().any(|arg| is_own(&arg.text)) {
        walker.effect(Effect::SelfDisable);
    }
    false
}
