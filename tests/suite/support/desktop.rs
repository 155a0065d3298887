//! A throwaway desktop: display, session bus, notification server and tray.

use std::ffi::OsStr;
use std::fs;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use super::{Run, Sandbox, binary, eventually, fixture};

const VARIABLES: &[&str] = &[
    "DISPLAY",
    "DBUS_SESSION_BUS_ADDRESS",
    "XDG_RUNTIME_DIR",
    "DESKTOP_ENV_DIR",
    "GDK_BACKEND",
    "NO_AT_BRIDGE",
    "GIO_USE_VFS",
];

pub struct Desktop<'a> {
    pub sandbox: &'a Sandbox,
    pub shell: &'static str,
    variables: Vec<(String, String)>,
    monitor: Option<Group>,
    rig: Child,
}

/// A program and all that it starts, ended when this is dropped.
pub struct Group(pub Child);

impl Group {
    pub fn start(command: &mut Command) -> Self {
        Self(command.process_group(0).stdin(Stdio::null()).spawn().unwrap())
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = Command::new("kill").args(["-KILL", "--", &format!("-{}", self.0.id())]).stderr(Stdio::null()).status();
        let _ = self.0.wait();
    }
}

#[derive(Debug)]
pub struct Notification {
    pub title: String,
    pub body: String,
    pub buttons: Vec<String>,
}

impl<'a> Desktop<'a> {
    pub fn start(sandbox: &'a Sandbox) -> Self {
        Self::start_as(sandbox, "light")
    }

    /// `shell` is "gnome", "plasma", "xfce", or "light" for dunst and a panel.
    pub fn start_as(sandbox: &'a Sandbox, shell: &'static str) -> Self {
        let mut rig = sandbox.command(fixture("rig/desktop-env.sh"));
        rig.env("DESKTOP_ENV_SHELL", shell);
        rig.args(["sh", "-c", "env; echo; exec cat"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut rig = rig.spawn().unwrap();
        let lines = BufReader::new(rig.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let pairs =
            lines.map_while(|line| line.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())));
        let variables: Vec<_> = pairs.filter(|(name, _)| VARIABLES.contains(&name.as_str())).collect();
        assert_eq!(variables.len(), VARIABLES.len(), "the desktop did not start");
        let mut desktop = Self { sandbox, shell, variables, monitor: None, rig };

        let mut monitor = desktop.command("busctl");
        monitor.args(["--user", "monitor", "--json=short", "--match", "interface=org.freedesktop.Notifications"]);
        monitor.stdout(File::create(desktop.file("bus")).unwrap()).stderr(Stdio::null());
        desktop.monitor = Some(Group::start(&mut monitor));
        eventually("the bus monitor", || {
            desktop.bus("call org.freedesktop.Notifications /org/freedesktop/Notifications org.freedesktop.Notifications GetCapabilities");
            (desktop.file("bus").metadata().unwrap().len() > 0).then_some(())
        });
        desktop
    }

    /// A command on this desktop, with the sandbox as its home.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.sandbox.command(program);
        command.envs(self.variables.iter().cloned()).env("LANG", "C.UTF-8");
        command.env("PATH", format!("{}/bin:{}", self.sandbox.home.display(), super::minimal_path()));
        command
    }

    fn file(&self, name: &str) -> PathBuf {
        PathBuf::from(&self.variables.iter().find(|(name, _)| name == "DESKTOP_ENV_DIR").unwrap().1).join(name)
    }

    /// The app, as it is started at login.
    pub fn start_app_in_background(&self) -> Group {
        let app = Group::start(self.command(binary("handrail-app")).arg("--background").stderr(Stdio::null()));
        eventually("the app's hub", || (self.sandbox.handrail(&["asks"]).run().code == 0).then_some(()));
        app
    }

    /// The data of a reply on the session bus, or null if the call fails.
    pub fn bus(&self, words: &str) -> Value {
        let output = self.command("busctl").args(["--user", "--json=short", "--"]).args(words.split(' ')).run();
        serde_json::from_str::<Value>(&output.stdout).map_or(Value::Null, |reply| reply["data"].clone())
    }

    /// The new server gives out the same ids again.
    pub fn restart_notification_server(&self) -> Group {
        let name = "org.freedesktop.Notifications";
        let daemon = "call org.freedesktop.DBus / org.freedesktop.DBus";
        let pid = self.bus(&format!("{daemon} GetConnectionUnixProcessID s {name}"))[0].to_string();
        self.command("kill").arg(&pid).run().succeeded();
        let is_running = || self.bus(&format!("{daemon} NameHasOwner s {name}"))[0] == true;
        eventually("dunst to end", || (!is_running()).then_some(()));
        // No other server that is installed may take its place.
        assert_eq!(self.bus(&format!("{daemon} StartServiceByName su {name} 0")), Value::Null);
        let dunst = Group::start(self.command("dunst").arg("-config").arg(self.file("dunstrc")).stderr(Stdio::null()));
        eventually("dunst to start", || is_running().then_some(()));
        dunst
    }

    /// Every notification that was sent, oldest first.
    pub fn notifications(&self) -> Vec<Notification> {
        let read = |message: Value| {
            let data = &message["payload"]["data"];
            let text = |value: &Value| value.as_str().unwrap().to_owned();
            let buttons = data[5].as_array().unwrap().iter().skip(1).step_by(2).map(text).collect();
            Notification { title: text(&data[3]), body: text(&data[4]), buttons }
        };
        self.on_bus("Notify").into_iter().map(read).collect()
    }

    /// When each button was pressed, in microseconds since 1970.
    #[allow(dead_code, reason = "for the benchmark")]
    pub fn click_times(&self) -> Vec<u64> {
        self.on_bus("ActionInvoked").iter().map(|signal| signal["timestamp-realtime"].as_u64().unwrap()).collect()
    }

    fn on_bus(&self, member: &str) -> Vec<Value> {
        let traffic = fs::read_to_string(self.file("bus")).unwrap();
        let messages = traffic.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        messages.filter(|message| message["member"] == member).collect()
    }

    /// The newest notification, once it says this and is the only one on screen.
    #[track_caller]
    pub fn await_notification(&self, saying: &str) -> Notification {
        let found = self.await_sent(saying);
        self.await_displayed(1);
        found
    }

    /// The same, whether or not it is on screen.
    #[track_caller]
    pub fn await_sent(&self, saying: &str) -> Notification {
        let says = |sent: &Notification| sent.title.contains(saying) || sent.body.contains(saying);
        eventually(&format!("a notification saying {saying:?}"), || self.notifications().pop().filter(says))
    }

    #[track_caller]
    pub fn await_displayed(&self, count: usize) {
        let displayed = || self.command("dunstctl").args(["count", "displayed"]).run().stdout;
        eventually(&format!("{count} notifications on screen"), || {
            (displayed().trim() == count.to_string()).then_some(())
        });
    }

    /// Presses a button on the top notification.
    pub fn press(&self, label: &str) {
        self.choose(label);
        self.command("dunstctl").args(["action", "0"]).run().succeeded();
    }

    /// What is picked when dunst next opens its menu.
    pub fn choose(&self, label: &str) {
        fs::write(self.file("choice"), label).unwrap();
    }

    /// The page that `opening` has the browser open. This desktop's browser only writes the address down.
    pub fn page_opened_by(sandbox: &Sandbox, opening: impl FnOnce()) -> String {
        let opener = sandbox.write("bin/xdg-open", "#!/bin/sh\necho \"$1\" >~/opened\n");
        fs::set_permissions(opener, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
        let opened = sandbox.write("opened", "");
        opening();
        eventually("the browser", || sandbox.read(&opened).strip_suffix('\n').map(String::from))
    }

    /// The ids of the app's windows.
    pub fn windows(&self) -> Vec<String> {
        let found = self.command("xdotool").args(["search", "--onlyvisible", "--name", "^Handrail$"]).run();
        found.stdout.lines().map(String::from).collect()
    }

    #[track_caller]
    pub fn await_windows(&self, count: usize) {
        eventually(&format!("{count} windows"), || (self.windows().len() == count).then_some(()));
    }

    /// A new window is blank until its page has loaded.
    #[track_caller]
    pub fn await_painted_window(&self) {
        eventually("a window with something in it", || {
            let colours =
                self.command("import").args(["-window", &self.windows().pop()?, "-format", "%k", "info:"]).run();
            colours.stdout.trim().parse::<u32>().ok().filter(|colours| *colours > 100)
        });
    }

    pub fn close_window(&self) {
        self.await_windows(1);
        // A request to open it may still be on its way, and a new window may not have the keyboard yet.
        eventually("the window to close", || {
            let Some(window) = self.windows().pop() else { return Some(()) };
            self.command("xdotool").args(["windowactivate", &window, "key", "alt+F4"]).run();
            std::thread::sleep(std::time::Duration::from_millis(500));
            None
        });
    }

    pub fn screenshot(&self, name: &str) {
        if let Some(file) = screenshot_file(name) {
            std::thread::sleep(std::time::Duration::from_millis(700));
            self.command("import").args(["-window", "root"]).arg(file).run().succeeded();
        }
    }
}

/// Screenshots are taken only when `HANDRAIL_SCREENSHOTS` names a folder for them.
pub fn screenshot_file(name: &str) -> Option<PathBuf> {
    let folder = PathBuf::from(std::env::var_os("HANDRAIL_SCREENSHOTS")?);
    fs::create_dir_all(&folder).unwrap();
    Some(folder.join(format!("{name}.png")))
}

impl Drop for Desktop<'_> {
    fn drop(&mut self) {
        self.monitor = None;
        // Waiting closes its input, and the rig takes the desktop down when its command ends.
        let _ = self.rig.wait();
    }
}
