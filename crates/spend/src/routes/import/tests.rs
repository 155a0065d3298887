use super::read;

const PAYEE: &str = "0x00000000000000000000000000000000000000aa";

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = format!(
        "services:\n  - name: Météo 1.10\n    url: https://a.example/w\n    category: weather\n    price: \"0.00005\"\n    pay_to: \"{PAYEE}\"\n"
    );
    let expected = read("a.yaml", clean.as_bytes()).unwrap();
    assert_eq!((expected[0].price.unwrap().micros(), expected[0].pay_to.as_deref()), (50, Some(PAYEE)));
    let json = format!(
        "// mine\n[\n\t{{\"Name\": \"M\\u00e9téo 1.10\", \"URL\": \"HTTPS://A.example/w\", \"categories\": [\"Forecast\", \"weather\"],\n\t\"price\": 5e-05, \"payTo\": \"{}\", \"tool\": null,}},\n]",
        PAYEE.replace("aa", "AA")
    );
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}# mine\n---\nFormat: 1\n{clean}---\n").replace('\n', "\r\n"),
        clean.replace('"', ""),
        clean.replace("services:\n", "").replace("  - ", "").replace("    ", "").replace("\"0.00005\"", "$0.00005"),
        format!("```json\n{json}\n```\n"),
        json,
    ];
    for saved in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(read("a", saved.as_slice()).unwrap(), expected, "{}", String::from_utf8_lossy(&saved));
    }
}

#[test]
fn a_fault_has_its_line_and_its_cause() {
    for (rest, fault) in [
        ("  prise: 1", "a:3:3: `prise` is not a known key. Did you mean `price`?"),
        ("  price: 0,01", "a:3:3: `0,01` is not a price"),
        ("  price: -1", "a:3:3: `-1` is not a price"),
        ("  price: 0.0000001", "a:3:3: `0.0000001` is not a price"),
        ("  score: 100", "a:3:3: an entry cannot state its own `score`"),
        ("  pay_to: 0x12", "a:3:3: `0x12` is not a wallet's address"),
        ("  URL: https://b.example", "a:3:3: `url` is given twice"),
        ("  name: [a]", "a:3:3: `name` must be one value"),
        ("- name: b", "a:3:3: this service has no `url`"),
        ("- url: https://u:p@b.example", "a:3:3: `url` contains a user name"),
        ("- url: file:///etc", "a:3:3: `url` is not a web address"),
        ("- url: https://A.example/", "a:3:3: https://a.example/ is listed twice"),
        ("  name: a: b", "a:3:"),
    ] {
        let error = read("a", format!("# é\n- url: https://a.example\n{rest}\n").as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(fault), "{error}");
    }
    let deep = format!("a: {}", "[".repeat(5000));
    for (text, fault) in
        [("[\n{\"url\" 1}]", "a:2:"), ("format: 2", "only format 1"), (" \n", "is empty"), (&deep, "a:1:")]
    {
        let error = read("a", text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
}
