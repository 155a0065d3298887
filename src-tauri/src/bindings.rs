//! Keeps the UI's types and commands the same as ours. `UPDATE_TYPES=1 cargo xtask test bindings` writes them again.

use std::collections::BTreeMap;

use tauri::AppHandle;
use ts_rs::{Config, TS, TypeVisitor};

pub struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
    commands: String,
}

/// A command's function, where `Arguments` is the tuple of the types that the UI sends.
pub trait Command<Arguments> {
    /// The TypeScript types of the arguments, and that of the result.
    fn types(all: &mut Declarations) -> (Vec<String>, String);
}

macro_rules! command_with {
    ($(($($argument:ident)*))+) => {$(
        impl<F, Reply, Value: TS + 'static, Error, $($argument: TS + 'static),*> Command<($($argument,)*)> for F
        where
            F: Fn(AppHandle, $($argument),*) -> Reply,
            Reply: Future<Output = Result<Value, Error>>,
        {
            fn types(all: &mut Declarations) -> (Vec<String>, String) {
                (vec![$(all.name::<$argument>()),*], all.name::<Value>())
            }
        }
    )+};
}
command_with!(() (A) (A B) (A B C) (A B C D));

impl Declarations {
    fn name<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }

    /// A function's type does not have its arguments' names, so they are read from its source.
    pub fn command<Arguments, F: Command<Arguments>>(&mut self, module: &str, name: &str, _: F) {
        let (types, result) = F::types(self);
        let source = std::fs::read_to_string(format!("src/commands/{module}.rs")).unwrap();
        let signature = source.split_once(&format!("fn {name}(")).unwrap().1.split_once("->").unwrap().0;
        let names: Vec<_> = signature.split_whitespace().filter_map(|word| word.strip_suffix(':')).skip(1).collect();
        assert_eq!(names.len(), types.len(), "the arguments of {name}");
        let fields = names.iter().zip(&types).map(|(name, kind)| {
            // Tauri expects camel case, and takes a missing argument for `None`.
            let name = name.split_inclusive('_').fold(String::new(), |name, word| match name.strip_suffix('_') {
                Some(start) => format!("{start}{}{}", word.split_at(1).0.to_uppercase(), word.split_at(1).1),
                None => word.to_owned(),
            });
            // Each of its fields has a default.
            let kind = kind.replace("SetupChoices", "Partial<SetupChoices>");
            format!("{name}{}: {kind}", if kind.ends_with("| null") { "?" } else { "" })
        });
        let fields = fields.collect::<Vec<_>>().join(", ");
        let given = if fields.is_empty() { fields } else { format!("given: {{ {fields} }}") };
        self.commands += &format!("  {name}({given}): {result};\n");
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            if let Some(earlier) = self.by_name.insert(T::ident(&self.config), declaration.clone()) {
                return assert_eq!(earlier, declaration, "two types have one name");
            }
            T::visit_dependencies(self);
        }
        T::visit_generics(self);
    }
}

#[test]
fn the_ui_s_types_are_up_to_date() {
    let config = Config::new().with_large_int("number");
    let mut all = Declarations { config, by_name: BTreeMap::new(), commands: String::new() };
    crate::commands::declare(&mut all);
    macro_rules! declare {
        ($($type:ty),* $(,)?) => { $(all.visit::<$type>();)* };
    }
    // What the window's events carry.
    declare!(crate::press::TestResult, crate::health::Health, crate::window::Screen);
    // The team server's pages.
    use handrail_map_edit::offers;
    use handrail_team_wire as team;
    declare!(
        offers::AcceptOffer,
        offers::DeclineOffer,
        offers::Offers,
        team::ApiError,
        team::AskDecision,
        team::DeviceAnswer,
        team::DeviceWaiting,
        team::Invite,
        team::Join,
        team::Joining,
        team::JudgeTest,
        team::Keys,
        team::LostDecision,
        team::MadeKey,
        team::MapFaults,
        team::MapHistory,
        team::Me,
        team::MemberChange,
        team::Members,
        team::NewKey,
        team::OverrideReport,
        team::PasswordChange,
        team::PasswordSignIn,
        team::Restore,
        team::SaveMap,
        team::TeamAgents,
        team::TeamAsks,
        team::TeamChecks,
        team::TeamJudgeState,
        team::TeamMaps,
        team::TeamTools,
        team::ToolChange,
        team::Topic,
        team::TryAction,
        team::WorkspaceChange,
        team::WorkspaceChoice,
    );
    let names: BTreeMap<_, _> = handrail_agents::agents::CLIENTS.iter().map(|it| (it.id, it.name)).collect();
    let names = format!("export const AGENT_NAMES: Record<string, string> = {};\n", serde_json::json!(names));
    let effects = handrail_analysis::effects::ALL.iter().map(|effect| (effect.name(), effect.meaning()));
    let effects = format!(
        "export const EFFECTS: [name: string, meaning: string][] = {};\n",
        serde_json::json!(Vec::from_iter(effects))
    );
    let body = all.by_name.into_values().collect::<Vec<_>>().join("\n").replace(" \n", "\n");
    let commands = format!("export interface Commands {{\n{}}}\n", all.commands);
    let generated = format!(
        "// Generated from the Rust types by src-tauri/src/bindings.rs.\n\n{names}\n{effects}\n{commands}\n{body}"
    );
    let file = "../ui/src/lib/types.ts";
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(file, &generated).unwrap();
    }
    assert!(std::fs::read_to_string(file).unwrap() == generated, "run: UPDATE_TYPES=1 cargo xtask test bindings");
}
