//! Commands that write files which they do not name, run in the folder above one that is under staged review.

use super::*;

fn verdict(command: &str) -> Verdict {
    let facts = Facts { watched: vec!["/home/user/project/site".into()], ..Facts::default() };
    decide(Operation::Shell { command: command.into() }, &place(), &facts).verdict
}

#[test]
fn what_may_reach_into_it_asks() {
    for command in [
        "rsync -a ../b/ ./",
        "rsync -av ../b/. .",
        "rsync -aR site/a.txt ../project",
        "rsync -a host:b/ ~/project",
        "rsync -a ../other/project ~/",
        "scp -r host:b/. .",
        "cp -r ../b/. .",
        "cp -rT ../b .",
        "ditto ../b .",
        "tar xf a.tar",
        "tar -xzf a.tgz --strip-components 1 top/docs",
        "tar xfC a.tar ~/project",
        "cd /tmp && tar --get -f a.tar --dir ~",
        "tar xPf a.tar -C build",
        "git archive main | tar x",
        "unzip -o a.zip",
        "unzip a.zip '*.txt' -d .",
        "7z x a.7z",
        "7zz x -y a.7z -o..",
        "unrar x a.rar",
        "unar a.rar",
        "cpio -idmu < a.cpio",
        "find ../b | cpio -pdm .",
        "pax -r -f a.tar",
        "jar xf a.jar",
        "dpkg-deb -x a.deb .",
        "python3 -m zipfile -e a.zip .",
        "Expand-Archive -Force a.zip -DestinationPath .",
        "git apply a.patch",
        "git checkout-index -a",
        "patch -p1 < a.patch",
        "aws s3 sync s3://bucket .",
        "rclone copy ../b .",
        "docker cp web:/app/. .",
        "wget -r -nH https://example.com",
        "rtk tar xf a.tar",
    ] {
        assert_eq!(verdict(command), Verdict::Ask, "{command}");
    }
}

#[test]
fn what_names_it_is_stopped() {
    for command in [
        "tar xf a.tar site/a.txt",
        "unzip a.zip -d site",
        "7z x a.7z -osite",
        "rsync -a host:site .",
        "cd ../b && cp --parents site/a.txt ../project",
        "aws s3 cp s3://bucket/a.txt site/",
        "base64 --output site/a.txt b",
        "rtk rm site/a.txt",
    ] {
        assert_eq!(verdict(command), Verdict::Stop, "{command}");
    }
}

#[test]
fn what_keeps_out_of_it_passes() {
    for command in [
        "rsync -a ../b ./",
        "rsync -a ../b/ docs/",
        "rsync -an ../b/ ./",
        "rsync -a ./ host:backup/",
        "rsync -a ../a.txt .",
        "tar tf a.tar",
        "tar xf a.tar -C vendor",
        "tar xf a.tar docs/a.txt",
        "tar xOf a.tar",
        "tar czf ../a.tgz .",
        "unzip -l a.zip",
        "unzip -o a.zip -d /tmp/out",
        "7z l a.7z",
        "7z x a.7z -ovendor",
        "cpio -it < a.cpio",
        "jar tf a.jar",
        "aws s3 cp s3://bucket/a.txt .",
        "aws s3 sync . s3://bucket",
        "docker cp web:/app/a.log .",
        "cd site && aws s3 cp s3://bucket/a.txt -",
        "cd site && docker cp web:/app/a.log -",
        "cd site && rclone copy a --transfers 4 remote:b",
        "cd site && acme rm tag",
    ] {
        assert_eq!(verdict(command), Verdict::Allow, "{command}");
    }
}
