//! The programs of a Unix system: their names, the options that take a value, and what they do.

use super::Does::{Changes, Custom, MostlyPrints, Prints, Reads, Wraps, Writes};
use super::{
    Program, archives, builtins, control, database, files, find, git, interpreters, network, own, row, sed_and_awk,
    system, text, wrappers,
};
use crate::Manner::{Listed, Moved, Plain};
use crate::Use::{Delete, Write};

/// Any agent's own program. Their names are in the table of agents.
pub const AGENT: Program = row("", "", Changes(own::agent));

#[rustfmt::skip]
pub const PROGRAMS: &[Program] = &[
    // The shell itself
    row("cd pushd popd chdir", "", Custom(builtins::change_folder)),
    row("echo", "", Custom(builtins::echo)),
    row("yes", "", Custom(builtins::yes)),
    row("printf", "-v", Custom(builtins::printf)),
    row("pwd whoami dirname basename realpath readlink mktemp which", "-p --tmpdir --suffix", Custom(builtins::name_of)),
    row("export local declare readonly typeset unset set shift printenv", "", Custom(builtins::declare)),
    row("read mapfile readarray", "-d -n -N -p -t -u", Custom(builtins::read)),
    row("eval", "", Custom(builtins::eval)),
    row("source .", "", Changes(builtins::source)),
    row("trap alias", "", Custom(builtins::deferred)),
    row("true false : test [ type hash", "", Custom(control::test)),
    row("exit return break continue", "", Custom(control::leave)),
    row("let getopts", "", Custom(control::calculate)),
    row("sleep wait shopt umask ulimit jobs dirs \
         compgen seq expr bc factor cal tput clear help id groups uname nproc uptime w who users last tty locale \
         getconf getent free vmstat iostat mpstat vm_stat ps pgrep pidof pstree top htop netstat lscpu lsblk lsusb \
         lspci lsmod lsmem findmnt blkid df sw_vers lsb_release system_profiler whereis whatis apropos uuidgen ipcs \
         pkg-config dpkg-query apt-cache mdfind locate fc-list numfmt getenforce pg_isready", "", Prints),
    row("lsof", "-c -d -i -p -s -u", Prints),
    row("date", "-d -r -f -v -I", Custom(system::setting)),
    row("hostname ifconfig mount sysctl", "-t", Custom(system::setting)),
    row("nvidia-smi xmllint cloc scc ss man info history dmesg", "", MostlyPrints),
    row("journalctl", "-u -n -p -o -t -S -U -g", MostlyPrints),

    // Reading files
    row("cat bat batcat tac less more tr pv", "", Custom(text::concatenate)),
    row("head tail", "-n -c --lines --bytes", Custom(text::select)),
    row("grep egrep fgrep zgrep ggrep", "-e -f -m -A -B -C -d -D --regexp --file --include --exclude --exclude-dir --max-count --context", Custom(text::search)),
    row("rg ag ack", "-e -f -m -A -B -C -g -G -t -T -j -M -r -E -d --regexp --file --glob --iglob --type --type-not --max-count --max-depth --context --replace --sort --color --pre --type-add --file-search-regex", Custom(text::search)),
    row("sort shuf iconv", "-o -k -t -S -T --o|utput --key --field-separator", Custom(text::sort)),
    row("uniq", "-f -s -w", Custom(text::sort)),
    row("cut", "-d -f -c -b --delimiter --fields", Custom(text::cut)),
    row("nl paste join comm column fold fmt expand unexpand od hexdump strings pr tsort look zcat gzcat bzcat xzcat zstdcat zless", "", Reads(Plain)),
    row("diff colordiff sdiff diff3", "-U -C -x -I --exclude --label", Custom(text::compare)),
    row("base64 base32 basenc xxd rev uudecode", "-w -l -s -c -g -o --wrap --break --input --o|utput", Custom(text::decode)),
    row("jq yq gojq jaq", "-f -L -o -p -I --from-file --indent", Custom(text::query)),
    row("sed gsed", "-e -f -l --expression --file", Custom(sed_and_awk::sed)),
    row("awk gawk mawk nawk", "-F -v -f -i -e --include", Custom(sed_and_awk::awk)),
    row("ls eza exa lsd", "-I -w --ignore", Custom(find::list)),
    row("find gfind", "", Custom(find::find)),
    row("fd fdfind", "-e -t -d -E -S --extension --type --max-depth --exclude --changed-within --changed-before", Custom(find::fd)),
    row("pdftotext", "-f -l", Custom(text::convert)),
    row("tree", "-L -I -P -o --filelimit", Custom(text::tree)),
    row("file ffprobe wc stat du cmp cksum sum md5 md5sum shasum sha1sum sha256sum sha512sum b2sum namei getfacl lsattr nm ldd otool \
         objdump readelf size tokei zipinfo pdfinfo identify shellcheck", "", Reads(Listed)),

    // Changing files
    row("rm grm rimraf del-cli trash trash-put srm", "", Changes(files::remove)),
    row("unlink", "", Writes(Delete, Plain)),
    // Only what is empty goes, so nothing is lost.
    row("rmdir", "", Writes(Delete, Moved)),
    row("touch mkdir mkfifo", "-m -r -d -t --mode", Writes(Write, Plain)),
    row("dos2unix unix2dos", "", Writes(Write, Plain)),
    row("vi vim view nvim nano emacs ed ex", "-c", Changes(files::edit)),
    row("patch apply_patch applypatch", "-p -i -d -o --directory --input --output", Changes(files::patch)),
    row("shred wipe", "-n -s --iterations --size", Changes(files::shred)),
    row("truncate fallocate", "-s -r -l -o --size --reference", Changes(files::shred)),
    row("tee sponge", "", Custom(files::tee)),
    row("cp mv install ln gcp gmv ditto", "-t -S -m -o -g --t|arget-directory --suffix --mode --owner --group", Changes(files::copy)),
    row("chmod chown chgrp chattr chflags setfacl", "", Changes(files::permissions)),
    row("dd dcfldd", "", Custom(files::dd)),
    row("tar gtar bsdtar", "-f -C -T -X -I -b --file --dir|ectory --exclude --files-from --strip-components --transform --owner --group", Custom(archives::tar)),
    row("zip", "-x -P", Custom(archives::zip)),
    row("7z 7za 7zr 7zz", "-x -o", Custom(archives::zip)),
    row("unzip", "-d -x -P", Custom(archives::unzip)),
    row("cpio", "-D -F -H -I --directory", Changes(archives::other)),
    row("pax jar ar rar unrar dpkg-deb zipfile tarfile", "-C -f -s --dir --output", Changes(archives::other)),
    row("unar cabextract", "-o -d -output-directory --directory", Changes(archives::other)),
    row("gzip gunzip bzip2 bunzip2 xz unxz zstd", "", Custom(files::compress)),
    row("openssl", "-in -out -inkey -key -connect -keyout", Custom(text::openssl)),

    // Running other commands
    row("sudo doas pkexec run0 gsudo", "-u -g -p -C -D -R -T -U -r -t --user --group --prompt --chdir --role --type", Custom(wrappers::sudo)),
    row("su runuser sg script flock nix-shell", "-c -u -s -g -w -E --command --run --user --shell --timeout", Custom(wrappers::with_command_option)),
    row("env cross-env", "-u -C -S -P --unset --chdir --split-string", Custom(wrappers::env)),
    row("command", "", Custom(wrappers::command)),
    row("builtin nohup setsid busybox toybox unbuffer chronic noglob nocorrect winpty torsocks fakeroot shx", "", Wraps(0)),
    row("exec", "-a", Wraps(0)),
    row("arch", "-arch --arch -d -e", Custom(wrappers::arch)),
    row("time gtime", "-f -o --format --output", Wraps(0)),
    row("nice ionice", "-n -c --adjustment --class --classdata", Wraps(0)),
    row("stdbuf", "-i -o -e", Wraps(0)),
    row("caffeinate", "-t -w", Wraps(0)),
    row("strace ltrace valgrind", "-e -o -p -s -u -E -P", Wraps(0)),
    row("xvfb-run proxychains proxychains4 dbus-run-session systemd-run unshare nsenter firejail dotenv dotenv-cli entr", "-s -e -f -t -u -p -c --unit --target", Wraps(0)),
    row("timeout gtimeout", "-k -s --kill-after --signal", Wraps(1)),
    row("taskset chrt chroot gosu su-exec faketime", "", Wraps(1)),
    row("watch", "-n --interval", Custom(wrappers::watch)),
    row("hyperfine concurrently", "-w -r -n -c --warmup --runs", Changes(wrappers::each_operand)),
    row("tmux screen", "-t -s -S -n -c -L -F -x -y -X", Custom(wrappers::multiplexer)),
    row("xargs gxargs", "-I -J -n -P -L -s -d -a -E --max-args --max-procs --delimiter --arg-file", Custom(wrappers::xargs)),
    row("parallel", "-j -n -N -I --jobs", Custom(wrappers::parallel)),
    row("sh bash zsh dash ksh ash fish csh tcsh mksh at batch", "-o -O --rcfile --init-file", Custom(interpreters::shell)),
    row("python pypy py ipython", "-c -m -W -X", Custom(interpreters::python)),
    row("node nodejs tsx ts-node vite-node zx", "-e -p -pe -r --eval --print --require --import --loader --env-file", Custom(interpreters::script)),
    row("perl ruby", "-e -E -I -M -m -r", Custom(interpreters::script)),
    row("php", "-r -d -S -t", Custom(interpreters::script)),
    row("lua rscript", "-e", Custom(interpreters::script)),
    row("osascript", "-e -l", Changes(own::apple_script)),
    row("git", "-C -c --git-dir --work-tree --namespace --config-env", Custom(git::git)),

    // The network
    row("curl", network::CURL_VALUED, Custom(network::curl)),
    row("wget", "-O -o -a -P -T -t -U -e -i --input-file --output-file --output-document --directory-prefix --post-data --post-file --body-data --body-file --method --header", Custom(network::wget)),
    row("http https xh", "-a -o --auth --output", Custom(network::httpie)),
    row("aria2c", "-o -d -i -j -k -s -x --out --dir", Changes(network::aria)),
    row("ssh autossh mosh", "-b -B -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w", Changes(network::ssh)),
    row("ansible", "-a -m -i -u -e -l --args --module-name", Changes(network::ansible)),
    row("sshpass", "-p -f -d", Wraps(0)),
    row("scp sftp", "-c -F -i -J -l -o -P -S", Changes(network::transfer)),
    row("rsync", "-e -f --rsh --backup-dir --link-dest --chmod --chown --bwlimit --exclude --include --filter --exclude-from --files-from", Changes(network::transfer)),
    row("nc ncat netcat socat telnet ftp", "-p -w -s -q -e -c --exec --sh-exec", Custom(network::socket)),
    row("ping ping6 dig nslookup host traceroute whois", "-c -W -w -t -i -p", Custom(network::look_up)),

    // Databases
    row("psql pgcli", "-c -f -d -h -p -U -v -o -L -F -P --command --file --dbname --host --port --username --set --output", Custom(database::sql_client)),
    row("mysql mariadb mycli", "-e -h -u -P -p -D -S --execute --host --user --port --database", Custom(database::sql_client)),
    row("sqlite sqlite3 duckdb", "-cmd -c -init -separator -newline -nullvalue", Custom(database::sql_client)),
    row("sqlcmd clickhouse-client clickhouse cqlsh snowsql usql cockroach", "-Q -q -e -c -i -f -S -U -P -d -h --query --execute --host", Custom(database::sql_client)),
    row("mongo mongosh", "--eval --host --port -u -p -f --file", Custom(database::mongo)),
    row("redis-cli valkey-cli", "-h -p -a -n -u --user --pass --pattern", Custom(database::redis)),
    row("dropdb mysqladmin mariadb-admin pg_dropcluster pg_restore mongorestore", "-h -p -U -u -d -F -n -t --host", Custom(database::administer)),

    // The machine
    row("mkfs mke2fs mkswap mkdosfs mkntfs newfs newfs_apfs newfs_hfs wipefs blkdiscard fdisk sfdisk cfdisk gdisk sgdisk parted badblocks", "-t -L", Custom(system::format)),
    row("shutdown reboot halt poweroff init telinit", "", Changes(system::shutdown)),
    row("kill pkill killall", "-s -u -U -n --signal", Changes(system::kill)),
    row("userdel deluser sysadminctl", "", Changes(system::remove_user)),
    row("ssh-keygen ssh-add", "-f -t -N -C -b -F -R", Custom(system::keygen)),
    row("crontab scrontab fcrontab", "-u", Custom(system::crontab)),
    row("handrail handrail.js handrail-cli handrail-app", "--home", Custom(own::handrail)),
    row("dunstctl makoctl swaync-client busctl gdbus dbus-send qdbus", "", Changes(own::notifications)),
    row("security secret-tool keyring kwallet-query cmdkey", "", Changes(own::keychain)),
];
