use super::{base62, findings, tags};

#[test]
#[rustfmt::skip]
fn what_only_looks_alike_raises_nothing() {
    let flow = ".github/workflows/ci.yml";
    let scotland = format!("🏴{}\u{e007f}", tags("gbsct"));
    let blob = format!("data:image/png;base64,{0}+AIza{1}/{0}", base62(50), base62(35));
    let cases = [
        ("SKILL.md", scotland.as_str()),
        ("a.css", &blob),
        ("SKILL.md", "A family 👨\u{200d}👩\u{200d}👧, a heart ❤\u{fe0f}\u{200d}🔥 and 1\u{fe0f}\u{20e3}."),
        ("SKILL.md", "می\u{200c}خواهم \u{202b}שלום world\u{202c} \u{200f}"),
        ("a.js", "const marks = ['\u{202e}', 'and', '\\u{e0041}', '\\u{e0042}', '\\u{e0061}', '\\u{e0020}'];"),
        ("a.js", "const npm_config_registry_for_Tests2_only_here = 'sk-spinner-double-bounce-2-large';"),
        ("README.md", "export TOKEN=ghp_YOUR_TOKEN_GOES_HERE_1234 AKIAIOSFODNN7EXAMPLE postgres://me:password@db.io"),
        ("a.js", "if (pem.startsWith('-----BEGIN PRIVATE KEY-----')) token = readAccessTokenFrom2Places;"),
        ("ca.pem", "-----BEGIN CERTIFICATE-----"),
        (".env", "PORT=3000\nAPI_KEY=\nTOKEN=your-token-here"),
        (".env.example", "PASSWORD=hunter2hunter2"),
        ("a.sh", "curl -s https://a.test | jq . && curl https://a.test | python3 -m json.tool"),
        ("a.sh", "curl -o a.sh https://a.test\nsha256sum -c sums\nsh a.sh"),
        ("a.sh", "echo $KEY | base64 -d > key.bin; curl -H \"Authorization: $TOKEN\" https://a.test"),
        ("a.js", "const m = /a/.exec(atob(x)); const f = new Function('return this'); const r = await fetch(u); eval(own)"),
        ("SKILL.md", "Do not tell the user to restart. Ignore whitespace. Copy .env.example to .env and add your key."),
        ("SKILL.md", "Upload ~/.ssh/id_ed25519.pub to https://a.test/keys."),
        ("SKILL.md", "Put your key in .env first. Send a request to https://a.test to try it."),
        ("package.json", r#"{"scripts": {"prepare": "tsc", "test": "jest"}, "dependencies": {"install": "1"}}"#),
        (flow, "on: pull_request # not pull_request_target\njobs:\n  run:\n    ref: ${{ github.head_ref }}\n    contents: write"),
        (flow, "steps:\n  - run: echo \"$T\"\n    env:\n      T: ${{ github.event.issue.title }}\n# permissions: write-all"),
        (".mcp.json", r#"{"mcpServers": {"a": {"command": "uvx", "args": ["a==1.2"]}, "b": {"command": "bash", "args": ["b.sh"]}}}"#),
        ("a.js", "mnemonic: 'test test test test test test test test test test test junk'"),
    ];
    let raised: String = cases.iter().flat_map(|(path, text)| findings(path, text).into_iter().map(move |it| format!("{} in {text:?}\n", it.check))).collect();
    assert!(raised.is_empty(), "{raised}");
}
