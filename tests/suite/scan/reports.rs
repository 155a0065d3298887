//! The three formats, and the exit code.

use super::{DOWNLOAD, PLANTED, rows, scan, token};
use crate::support::{Run, Sandbox, assert_lacks, assert_mentions, fixture, tool};

fn hostile() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("project/my skill/SKILL.md", format!("# Tidy\n\n{PLANTED}"));
    sandbox.write("project/src/é#1.js", format!("const t = '{}';", token()));
    sandbox.write("project/package.json", r#"{"scripts": {"postinstall": "touch ran"}}"#);
    sandbox.write("project/README.md", DOWNLOAD);
    sandbox.write("project/store.p12", [0; 64]);
    sandbox
}

#[test]
fn findings_have_severity_place_and_advice_and_never_the_secret() {
    let sandbox = hostile();
    let (code, report) = scan(&sandbox, &[]);
    let expected = [
        "high override-instructions my skill/SKILL.md 3 1",
        "high access-token src/é#1.js 1 12",
        "medium install-script package.json 1 29",
        "medium key-file store.p12 null null",
        "low download-run README.md 1 1",
    ];
    assert_eq!(rows(&report["findings"], &["severity", "check", "path", "line", "column"]), expected);
    assert_eq!(code, 1);
    let text = sandbox.handrail(&["scan"]).run().stdout;
    assert_mentions(&text, &["src/é#1.js:1:12", "Revoke it", "Scanned 4 files: 2 high, 2 medium, 1 low.", "not text"]);
    assert!(!format!("{text}{report}").contains(&token()[4..12]) && !text.contains('\x1b'));
    assert!(!sandbox.project.join("ran").exists());
    assert_mentions(&sandbox.in_terminal("scan").stdout, &["Scanned 4 files"]);
}

#[test]
fn the_exit_code_follows_fail_on() {
    let sandbox = hostile();
    let code = |arguments: &[&str]| sandbox.handrail(&["scan"]).args(arguments).run().code;
    assert_eq!([code(&["--fail-on", "critical"]), code(&["--fail-on", "none"]), code(&["package.json"])], [0, 0, 0]);
    assert_eq!([code(&["package.json", "--fail-on", "MEDIUM"]), code(&["--fail-on", "none", "--strict"])], [1, 1]);
    assert_eq!([code(&["missing"]), code(&["--fail-on", "grave"])], [2, 2]);
}

#[cfg(target_os = "linux")]
#[test]
fn sarif_validates_against_the_official_schema() {
    let sandbox = hostile();
    let sarif = sandbox.handrail(&["scan", "--format", "sarif"]).run();
    let script = "import json, sys, jsonschema; jsonschema.Draft7Validator(json.load(open(sys.argv[1]))).validate(json.load(sys.stdin))";
    let validate = |log: &str| {
        let mut python = sandbox.command(tool("python/bin/python"));
        python.args(["-c", script]).arg(fixture("cases/sarif/sarif-schema-2.1.0.json")).run_with(log)
    };
    validate(&sarif.stdout).succeeded();
    assert_mentions(&validate(&sarif.stdout.replace("\"error\"", "\"grave\"")).stderr, &["'grave' is not one of"]);
    let run = &sarif.json()["runs"][0];
    let result = &run["results"][1];
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "src/%C3%A9%231.js");
    assert_eq!(run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"], "access-token");
    // GitHub requires these of every rule, and takes 1,024 characters of a description.
    for rule in run["tool"]["driver"]["rules"].as_array().unwrap() {
        let texts = ["shortDescription", "fullDescription", "help"].map(|key| rule[key]["text"].as_str());
        assert!(texts.iter().all(|text| text.is_some_and(|text| (1..=1024).contains(&text.len()))), "{rule}");
    }
    assert_mentions(&run["invocations"].to_string(), &["store.p12"]);
    assert_eq!(sarif.code, 1);
    assert_lacks(&sarif.stdout, "store.p12", &[&token()[4..12]]);
}
