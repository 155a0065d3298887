use std::fs;
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::{POLICY, import, with_policy};
use crate::support::{Run, Sandbox, assert_mentions};

const STARTER: &str = ".handrail/maps/design-system.toml";

fn with_starter() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.handrail(&["rules", "new", "--from", "design-system"]).run().succeeded();
    sandbox
}

fn export(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    sandbox.handrail(&[&["export", "--json"], arguments].concat()).run().succeeded().json()
}

#[cfg(unix)]
#[test]
fn an_export_changes_only_its_own_section_of_a_file() {
    let sandbox = with_starter();
    let section = sandbox.handrail(&["export", "design-system"]).run().succeeded().stdout;
    assert_mentions(&section, &["needs approval\n\n- A change to the design tokens", "Who to ask: Design lead"]);
    let (mine, windows) = ("\u{feff}# Mine\r\n\r\nBe kind.\r\n", section.replace('\n', "\r\n"));
    let real = sandbox.write("project/AGENTS.md", mine);
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("AGENTS.md", sandbox.project.join("CLAUDE.md")).unwrap();

    let written = export(&sandbox, &["design-system", "-o", "CLAUDE.md"]);
    assert_eq!(sandbox.read(&real), format!("{mine}\r\n{windows}"));
    assert_eq!(sandbox.read(written["backup"].as_str().unwrap()), mine);
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(export(&sandbox, &["design-system", "-o", "."])["changed"], false);

    sandbox.write(&real, format!("{mine}{windows}Below\n"));
    sandbox.write(STARTER, sandbox.read(STARTER).replace("Design lead", "Art lead"));
    export(&sandbox, &["design-system", "-o", "AGENTS.md"]);
    assert_eq!(sandbox.read(&real), format!("{mine}{}Below\n", windows.replace("Design lead", "Art lead")));

    for (bytes, cause) in
        [(&b"<!-- handrail:begin design-system -->\nMine"[..], "left as it is"), (b"caf\xe9", "not UTF-8")]
    {
        sandbox.write(&real, bytes);
        assert_mentions(&sandbox.handrail(&["export", "design-system", "-o", "AGENTS.md"]).run().stderr, &[cause]);
        assert_eq!(fs::read(&real).unwrap(), bytes);
    }
    assert_mentions(&sandbox.handrail(&["export", "design-sistem"]).run().stderr, &["Did you mean `design-system`?"]);
}

#[test]
fn a_skill_is_named_as_its_folder_and_keeps_its_front_matter() {
    let sandbox = with_starter();
    export(&sandbox, &["design-system", "--format", "skill", "-o", "skills/"]);
    assert!(
        sandbox.read("project/skills/design-system/SKILL.md").starts_with("---\nname: design-system\ndescription: \"")
    );
    export(&sandbox, &["design-system", "-o", "looks/SKILL.md"]);
    let mine = sandbox.read("project/looks/SKILL.md").replace("name: looks\n", "name: looks\nlicense: MIT\n");
    assert_mentions(&mine, &["license: MIT", "Don't: `.button { color: #ff0044; }` in `src/button.css`"]);
    sandbox.write("project/looks/SKILL.md", mine);
    assert_eq!(export(&sandbox, &["design-system", "-o", "looks/SKILL.md"])["changed"], false);
}

#[test]
fn export_and_import_do_not_feed_each_other() {
    for format in ["agents", "design", "skill"] {
        let (sandbox, elsewhere) = (with_starter(), Sandbox::new());
        let text = export(&sandbox, &["design-system", "--format", format])["text"].as_str().unwrap().to_owned();
        sandbox.write(STARTER, sandbox.read(STARTER).replace("Colours come", "All colours come"));
        for (sandbox, added) in [(&sandbox, 0), (&elsewhere, 3), (&elsewhere, 0)] {
            sandbox.write("project/a.md", &text);
            let report = import(sandbox, &["a.md"]);
            assert_eq!((report["rules"].as_array().unwrap().len(), &report["known"]), (added, &json!(3 - added)));
        }
    }
    let sandbox = with_policy();
    import(&sandbox, &["design.md"]);
    assert_eq!(export(&sandbox, &["design", "-o", "design.md"])["already_there"], 3);
    assert_eq!(sandbox.read("project/design.md"), POLICY);
}

#[cfg(unix)]
#[test]
fn only_a_document_is_added_to() {
    let sandbox = with_starter();
    let files = [sandbox.write("project/package.json", "{}\n"), sandbox.write(".bashrc", "{}\n")];
    std::os::unix::fs::symlink(&files[1], sandbox.project.join("AGENTS.md")).unwrap();
    std::os::unix::fs::symlink(sandbox.home.join(".zshrc"), sandbox.project.join("CLAUDE.md")).unwrap();
    for output in ["package.json", ".", "CLAUDE.md"] {
        assert_mentions(&sandbox.handrail(&["export", "design-system", "-o", output]).run().stderr, &["left as it is"]);
    }
    assert_eq!(files.map(|file| sandbox.read(&file)), ["{}\n"; 2]);
    assert!(!sandbox.home.join(".zshrc").exists());
    sandbox.write("project/.cursorrules", "Be kind.\n");
    assert_eq!(export(&sandbox, &["design-system", "-o", ".cursorrules"])["changed"], true);
}
