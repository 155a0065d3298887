//! Programs whose whole job is to manage things that last, so that a destroying verb needs no noun beside it.

use crate::effects::Effect;
use crate::effects::Effect::{
    CloudDestroy, ClusterDelete, DeleteBackup, DeleteMachine, DestroyResource, DeviceFormat, EraseKey, HostedDelete,
};
use crate::words::{Words, is_in};

/// A program is known by its name, or by the first word of it: `kafka` stands for `kafka-delete-records.sh` too.
#[rustfmt::skip]
const KEEPERS: &[(Effect, &str)] = &[
    (CloudDestroy, "aliyun baidupcs cbt cinder civo cloudmonkey cmk coscli coscmd eb ecs exo filen glance heat ibmcloud \
        ionosctl jotta kamatera manila mega megarm minio nova obsutil ossutil ovhai ovhcloud qshell s3 s4cmd stackit storj tccli \
        triton trove upctl uplink vultr yc"),
    (HostedDelete, "acli aptly auth0 balena bitbucket circleci cli53 clever cloudsmith codeberg confluence contentful convex \
        crane databricks deployctl dnscontrol eas flarectl forgejo gam gcrane gitea gitlab grafana harbor hf huggingface jenkins jf \
        jfrog jira kaggle koyeb mlflow modal netlifyctl nexus northflank okta oras pdnsutil porter pulp qovery regctl render \
        reprepro sanity scalingo sentry sf sfdx shopify skopeo tea terminus tsuru twilio upsun wandb zenodo"),
    (ClusterDelete, "aro clusteradm crossplane gardenctl hypershift karmadactl kubeone kubicorn linkerd ocm omnictl \
        openshift rancher rosa sealos tanzu tkn"),
    (DestroyResource, "aerospike airflow arangosh asadm bigtable cassandra celery cockroach confluent couchbase couchdb \
        curator dagster dgraph dolt edgedb fauna fdbcli gel hbase hive influxd influxdb kafka kcat meilisearch milvus nats \
        neo4j nsq opensearch patronictl pinecone prefect pulsar qdrant rabbitmqadmin rethinkdb riak scylla snow solr \
        spacetime surreal temporal tiup typesense vespa vtctl vtctldclient weaviate xata yb ydb zkcli zookeeper"),
    (DeleteBackup, "amanda bacula bareos barman bconsole burp duplicati kopia litestream medusa pbm rsnapshot sanoid \
        urbackupclientctl veeamconfig velero zrepl"),
    (DeleteMachine, "bastille bhyve cbsd esxcli firecracker hyperv iocage kcli lume onevm ovirt pot qvm uvt vboxmanage \
        virtctl vm xen"),
    (DeviceFormat, "arcconf avrdude dfu esptool hpssacli megacli mtd ndctl nrfjprog perccli picotool sedutil ssacli stm \
        storcli tw ubirmvol"),
    (EraseKey, "bw gnupg keepassxc kpcli lpass rbw step tpm"),
];

pub fn effect_of(program: &str) -> Option<Effect> {
    let words = Words::of(program);
    let first = words.iter().next()?;
    // PowerShell's commands for Azure and AWS.
    if ["remove-az", "remove-ec2", "remove-rds", "remove-ddb"].iter().any(|start| program.starts_with(start)) {
        return Some(CloudDestroy);
    }
    KEEPERS.iter().find(|(_, names)| is_in(names, first) || is_in(names, program)).map(|(effect, _)| *effect)
}
