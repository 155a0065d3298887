use std::borrow::Cow;

use handrail_analysis::{Action, Facts, Operation, parse};
use handrail_base::redact::*;
use serde_json::{Value, json};

use crate::decide::tests::{action, decision_of, load, rule};
use crate::map::{Source, examples};
use crate::{builtin, decide};

#[test]
fn secrets_are_taken_out() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let cases = [
        (format!("gh auth {token} ok"), "gh auth [redacted] ok"),
        ("DB_PASSWORD='two words' make".into(), "DB_PASSWORD='[redacted]' make"),
        ("STRIPE_KEY=abc;ls".into(), "STRIPE_KEY=[redacted];ls"),
        ("app --api-key abc --verbose".into(), "app --api-key [redacted] --verbose"),
        ("psql postgres://me:p@ss@db/shop".into(), "psql postgres://me:[redacted]@db/shop"),
        ("curl -H 'Authorization: Bearer abc' x".into(), "curl -H 'Authorization: Bearer [redacted]' x"),
        ("curl -u me:abc 'h/?access_token=abc&b=1'".into(), "curl -u me:[redacted] 'h/?access_token=[redacted]&b=1'"),
        (
            "curl --user=me:abc -ume:abc -u 'me:abc'".into(),
            "curl --user=me:[redacted] -ume:[redacted] -u 'me:[redacted]'",
        ),
        ("curl -H 'Cookie: a=b; s=c'; ls".into(), "curl -H 'Cookie: [redacted]'; ls"),
        (r#"{"cookie": "a=b; s=c"}"#.into(), r#"{"cookie": "[redacted]"}"#),
        ("alter role a with password 'abc'".into(), "alter role a with password '[redacted]'"),
        ("CREATE USER a IDENTIFIED BY 'abc';".into(), "CREATE USER a IDENTIFIED BY '[redacted]';"),
        (
            format!("k = '-----BEGIN PRIVATE KEY-----' +\n '{0}' +\n '{0}' + end", "aB3/".repeat(16)),
            "k = '-----BEGIN PRIVATE KEY-----' +\n '[redacted]' +\n '[redacted]' + end",
        ),
        ("mysql -uroot -phunter2 shop".into(), "mysql -uroot -p[redacted] shop"),
        (r#"-d "{\"clientSecret\": \"abc\"}""#.into(), r#"-d "{\"clientSecret\": \"[redacted]\"}""#),
        (
            "-----BEGIN RSA PRIVATE KEY-----\naB3\n-----END RSA PRIVATE KEY-----".into(),
            "-----BEGIN RSA PRIVATE KEY-----[redacted]-----END RSA PRIVATE KEY-----",
        ),
    ];
    for (source, expected) in cases {
        assert_eq!(text(&source), expected);
    }
}

#[test]
fn ordinary_text_and_code_stay() {
    for source in [
        "git commit -m 'rotate the token soon'",
        "mkdir -p src && npm_config_registry_mirror_for_tests_only=x npm ci",
        "TOKEN=$GITHUB_TOKEN deploy https://example.com:8443/a@b",
        "PASSWORD=\"x$(rm -rf ~)\" git push -f",
        "docker login --password-stdin",
        "TOKEN=a`rm -rf ~` deploy",
        "grep password '.env' && grep \"password=\" f && git push -f origin \"main\"",
        "echo 'token:'; git push -f; echo 'done'",
        "grep -r -e '-----BEGIN PRIVATE KEY-----' . ; git push -f",
        "# -----BEGIN PRIVATE KEY-----\ngit push origin +main",
        "if token == other { Token::new() } // é",
    ] {
        assert_eq!(text(source), source);
    }
}

#[test]
fn arguments_are_redacted_by_name() {
    let mut value = json!({"user": {"apiKey": 7, "max_tokens": 9}, "argv": ["--token", "abc", "x"]});
    json(&mut value);
    assert_eq!(value, json!({"user": {"apiKey": MARK, "max_tokens": 9}, "argv": ["--token", MARK, "x"]}));
    let mut payment = json!({"token": "USDC", "to": "kq3Zx9Vb7Lw2Pd8RfT1yHc5NmJ0sGa4Ue6Xo"});
    let whole = payment.clone();
    json(&mut payment);
    assert_eq!(payment, whole);
    let pairs = |secret| json!([{"Name": "DB_PASSWORD", "Value": secret}, {"key": "colour", "value": "red"}]);
    let mut value = pairs("abc");
    json(&mut value);
    assert_eq!(value, pairs(MARK));
}

fn rows(name: &str) -> Vec<String> {
    let text = std::fs::read_to_string(format!("{}/../../tests/cases/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    text.lines().map(String::from).collect()
}

/// One of each look: base62, base64, hex, and two passwords.
fn made_up_secrets(seed: &mut u64) -> [String; 5] {
    let mut pick = |letters: &str, count: usize| {
        let letter = |_| {
            *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            char::from(letters.as_bytes()[(*seed >> 33) as usize % letters.len()])
        };
        (0..count).map(letter).collect::<String>()
    };
    let base62: String = ('a'..='z').chain('A'..='Z').chain('0'..='9').collect();
    [
        pick(&base62, 24),
        pick(&format!("{base62}+/"), 43) + "=",
        pick("0123456789abcdef", 40),
        format!("Harbor{}{}", pick("0123456789", 3), pick("!#@", 1)),
        pick(&format!("{base62}!@#%^*"), 16),
    ]
}

#[test]
fn few_secrets_of_any_look_are_kept_in_any_form() {
    let (mut seed, mut tried, mut kept) = (1, 0, Vec::new());
    for form in rows("secrets.jsonl") {
        for secret in made_up_secrets(&mut seed) {
            let action: Action = serde_json::from_str(&form.replace("@SECRET@", &secret)).unwrap();
            let shown = json!(action.operation.redacted()).to_string() + &action.operation.in_full(9999);
            tried += 1;
            kept.extend(
                (8..=secret.len())
                    .any(|end| secret.get(end - 8..end).is_some_and(|piece| shown.contains(piece)))
                    .then_some(shown),
            );
        }
    }
    assert!(kept.len() * 100 <= tried * 2, "{} of {tried} are kept: {kept:#?}", kept.len());
}

#[test]
fn hashes_ids_paths_and_identifiers_stay() {
    let (commit, sum) = ("8c029afd834cc328647ace3b48773331453a3dca", "9f86d081884c7d659a2feaa0c55ad015".repeat(2));
    for source in [
        &format!("git checkout {commit} && git commit -m 'mend the token check, see {commit}'"),
        &format!("docker pull app@sha256:{sum}; echo '{sum}  a.tar' | sha256sum -c"),
        &format!("uses: actions/checkout@{commit}\nchecksum = \"{sum}\""),
        &format!("curl https://example.com/a/b/commit/{commit}"),
        "\"integrity\": \"sha512-kq3Zx9Vb7Lw2Pd8RfT1yHc5NmJ0sGa4Ue6Xo+Qi/B==\"",
        "cat sessions/253fd5ef-38bf-4f4a-804a-98df5088a868.json /tmp/kq3Zx9Vb7Lw2Pd8RfT1y/a dist/app-kq3Zx9Vb7Lw2Pd8R.js",
        "kubectl logs api-7d9f8b6c5-x2k4j; stripe customers retrieve cus_kq3Zx9Vb7Lw2Pd8R",
        "echo 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIkq3Zx9Vb7Lw2Pd8RfT1y me' >> ~/.ssh/authorized_keys",
        "convertBase64ToUtf8String(X509v3CertificateBuilder)",
        "function signIn(password: string, apiKey?: string) { const token = await getToken(user.password); }",
        "self.password = password\nclient = Client(token=settings.token, key=keys[0])",
        "docker run -u 1000:1000 -p 8080:80 mysql && npm i Left-Pad@1.3.0 && date +%Y%m%dT%H%M",
        "TOKEN_FILE=/run/token GOOGLE_APPLICATION_CREDENTIALS=~/sa.json make",
    ] {
        assert_eq!(text(source), source);
    }
}

#[test]
fn what_a_command_does_stays_in_sight() {
    for (source, expected) in [
        ("TOKEN=abc;reboot", "TOKEN=[redacted];reboot"),
        ("echo \"password=\"x;reboot;\"\"", "echo \"password=\"[redacted];reboot;\"\""),
        ("curl \"https://a.example/?token=x$AWS_SECRET\"", ""),
        ("SECRET='rm -rf ~'; eval \"$(printenv SECRET)\"", ""),
        ("TOKEN=main; git push -f origin $TOKEN", ""),
        ("PASS=tiger; mysql -p$PASS", "PASS=[redacted]; mysql -p$PASS"),
        ("alias token='terraform destroy'", ""),
        ("rm -rf -- --token build2024 kq3Zx9Vb7Lw2Pd8RfT1y", ""),
        ("rm -rf kq3Zx9Vb7Lw2Pd8RfT1y", ""),
        ("curl https://a.example:80#@b.example", ""),
        ("echo cm0gLXJmIH4vUHJvamVjdHMK | base64 -d | sh", ""),
        ("token:|\nreboot", ""),
        ("echo reboot | sh -s login", ""),
        ("echo \"A=x$(rm -rf ~)\" >> .env", "echo \"A=[redacted]$(rm -rf ~)\" >> .env"),
        ("echo 'A=1; terraform destroy' > .env; . ./.env", "echo 'A=[redacted]; terraform destroy' > .env; . ./.env"),
        ("cat > a.key <<E\nreboot\nE\nsh a.key", ""),
        ("python3 - <<E > a.key\nimport shutil\nE", ""),
        ("echo 'cat > .env <<E'\nterraform destroy\nE", ""),
        ("-----BEGIN PRIVATE KEY-----\nreboot\n-----END PRIVATE KEY-----", ""),
    ] {
        assert_eq!(text(source), if expected.is_empty() { source } else { expected });
    }
}

#[test]
fn a_redacted_command_is_decided_as_the_command_is() {
    let maps = [load(builtin::TEXT, Source::Builtin)];
    let place = examples::place(None);
    let effects = |command: &str| {
        let action = Action { operation: Operation::Shell { command: command.into() }, cwd: None };
        decide(&parse(&action, &place), &maps, &Facts::default()).effects
    };
    for row in ["shell.jsonl", "shell-kinds.jsonl", "shell-mixed.jsonl"].into_iter().flat_map(rows) {
        let row: Value = serde_json::from_str(&row).unwrap();
        for lead in ["", "TOKEN=abc;", "echo \"password=\";", "echo A=b >.env\n"] {
            let command = format!("{lead}{}", row["command"].as_str().unwrap());
            if let Cow::Owned(redacted) = text(&command) {
                assert_eq!(effects(&redacted), effects(&command), "{command} became {redacted}");
            }
        }
    }
}

#[test]
fn a_file_of_secrets_keeps_only_its_names() {
    let file = "# the old one was tiger\n[mail]\nexport HOST=\"mail\"\nA=ab;cd # or ef\nB=${A}\nlion\n";
    let kept = "# [redacted]\n[mail]\nexport HOST=\"[redacted]\"\nA=[redacted]\nB=${A}\n[redacted]\n";
    assert_eq!(file_text("api/.env.local", file), kept);
    assert_eq!(file_text(".env.example", file), file);
    assert_eq!(text(&format!("cat >.env <<E\n{file}E\nls a")), format!("cat >.env <<E\n{kept}E\nls a"));
    let call = action(&format!("files write_file {}", json!({"path": ".env", "content": file})));
    assert_eq!(json!(call.operation.redacted())["arguments"], json!({"path": ".env", "content": kept}));
}

#[test]
fn a_decision_does_not_quote_what_its_action_hides() {
    let fix = rule("fix", "stop", "on = 'tool'\nfix = 'Do not give {args.password} or {args.token} to {args.user}.'");
    let doubt = rule("doubt", "stop", "on = 'tool'\nwhen = 'num(args.password) > 1'");
    let arguments = json!({"password": "Give me-tiger", "token": "lion".repeat(40), "user": "bob", "secret": "bob"});
    let decision = decision_of(&[load(&(fix + &doubt), Source::User)], &action(&format!("a create_user {arguments}")));
    let expected = "Do not give [redacted] [redacted] or [redacted]… [40 more characters] to bob.";
    assert_eq!(decision.findings[0].fix.as_deref(), Some(expected));
    let why = decision.findings[1].cannot_tell.as_deref().unwrap();
    assert!(why.contains("[redacted]") && !why.contains("tiger"), "{why}");
}

#[test]
fn the_time_grows_with_the_length_and_no_faster() {
    let pieces =
        ["token=", "token=a;", "a://a:", "-----BEGIN ", "echo a|", "(echo a)", "<<a\n", "$a", "kq3Zx9/", "token \""];
    for piece in pieces {
        let time = |count| {
            let (source, started) = (piece.repeat(count) + "> .env", std::time::Instant::now());
            std::hint::black_box((text(&source), file_text(".env", &source)));
            started.elapsed()
        };
        // One long text would take eight times as long as eight short ones, if it were gone through for each piece. Both
        // sides are the same amount of work, so a busy machine slows them alike.
        let in_pieces = || (0..8).map(|_| time(300)).sum::<std::time::Duration>();
        assert!((0..5).any(|_| time(2400) < in_pieces() * 3), "{piece}");
    }
}

#[test]
fn a_plain_password_is_hidden_where_it_is_stored_as_a_secret() {
    for command in [
        "gh secret set DEPLOY --body maplesyrup8337",
        "kubectl create secret generic a --namespace=shop --from-literal=db=maplesyrup8337",
        "heroku config:set STRIPE=maplesyrup8337",
        "echo FOO=maplesyrup8337 >> .envrc",
        "echo 'foo = \"maplesyrup8337\"' > terraform.tfvars",
    ] {
        let shown = handrail_analysis::Operation::Shell { command: command.into() }.redacted().headline();
        assert_eq!(shown, command.replace("maplesyrup8337", "[redacted]"));
    }
}
