use handrail_home::config::Config;
use serde_json::{Value, json};

use super::*;

const SELLER: &str = "0x5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e";
const USDC: &str = "0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913";

fn settings(text: &str) -> Settings {
    Config::read("config.toml", &format!("[spend]\n{text}")).unwrap().spend
}

/// A payment of 0.05 under `scheme`, changed by replacing text in what is signed and then in the whole.
fn signed(scheme: &str, payload: &Value, in_payload: [&str; 2], in_whole: [&str; 2]) -> Payment {
    let accepted =
        json!({"scheme": scheme, "network": "eip155:8453", "amount": "50000", "asset": USDC, "payTo": SELLER});
    let payload: Value = payload.to_string().replace(in_payload[0], in_payload[1]).parse().unwrap();
    let whole = json!({"x402Version": 2, "resource": {"url": "https://good.example/a"}, "accepted": accepted, "payload": payload});
    Payment::signed(&[&whole.to_string().replace(in_whole[0], in_whole[1]).parse().unwrap()], &[], "shop")
}

#[test]
fn only_the_signed_terms_of_a_known_scheme_and_asset_are_vouched_for() {
    let transfer = json!({"authorization": {"from": "0x01", "to": SELLER, "value": "50000", "nonce": "0x02"}});
    let permit = json!({"permit2Authorization": {
        "from": "0x01", "nonce": "7", "spender": "0x4020A4f3b7b90ccA423B9fabCc0CE57C6C240002",
        "permitted": {"token": USDC, "amount": "50000"}, "witness": {"to": SELLER},
    }});
    let same = ["", ""];
    for (payment, amount, standing) in [
        (signed("exact", &transfer, same, same), Some("0.05"), "fine"),
        (signed("exact", &transfer, ["5e", "5E"], same), Some("0.05"), "fine"),
        (signed("exact", &transfer, ["50000", "50001"], same), Some("0.050001"), "fault"),
        (signed("exact", &transfer, ["5e", "6f"], same), Some("0.05"), "fault"),
        (signed("exact", &transfer, ["nonce", "other"], same), Some("0.05"), "doubt"),
        (signed("exact", &transfer, same, ["0x8335", "0x9999"]), None, "doubt"),
        (signed("exact", &transfer, same, ["8453", "56"]), None, "doubt"),
        (signed("deferred", &transfer, same, same), Some("0.05"), "doubt"),
        (signed("exact", &json!({"transaction": "AQID"}), same, same), Some("0.05"), "doubt"),
        (signed("upto", &permit, ["50000", "9000"], same), Some("0.009"), "fine"),
        (signed("upto", &permit, ["50000", "100000"], same), Some("0.10"), "fault"),
        (signed("upto", &permit, ["0x8335", "0x9999"], same), None, "fault"),
        (signed("upto", &permit, ["0x4020", "0x9999"], same), Some("0.05"), "doubt"),
    ] {
        let found = if payment.fault.is_some() { "fault" } else { payment.doubt.as_ref().map_or("fine", |_| "doubt") };
        assert_eq!((payment.amount.map(String::from).as_deref(), found), (amount, standing), "{payment:?}");
    }
    let Payment { payee, .. } = signed("exact", &transfer, same, same);
    let list = ["good.example".to_owned()];
    assert!(!payee.is_trusted_in(&list) && payee.is_denied_in(&list), "the seller chooses that URL");
}

#[test]
fn a_receipt_reads_the_same_however_it_was_pasted() {
    let receipt = json!({"success": true, "transaction": "0xab", "network": "base", "amount": "1500"});
    let clean = Receipt::read_all(&receipt.to_string()).unwrap();
    assert_eq!(clean[0].amount, "0.0015".parse().ok());
    let result = json!({"result": {"_meta": {"x402/payment-response": receipt}}});
    for pasted in [format!("```json\r{receipt:#}\r```"), format!("// May\n[{receipt}]\n\n"), result.to_string()] {
        assert_eq!(Receipt::read_all(&pasted).unwrap(), clean, "{pasted}");
    }
    assert!(
        Receipt::read_all(&format!("[\n{receipt},\n]")).unwrap_err().to_string().contains("trailing comma at line 3")
    );
}

#[test]
fn a_wallet_s_arguments_are_read_through_its_mapping() {
    let settings = settings(
        "[[spend.wallet]]\ntools = 'send'\namount = 'transfer.value'\npayee = 'to'\nasset = 'token'\n\
         [[spend.wallet]]\ntools = 'raw'\namount = 'value'\nunit = 'atomic'\n\
         [[spend.wallet]]\napps = 'wallet'\ntools = ['fetch*', '!fetch_free']\nprice = '0.02'\nhost = 'url'",
    );
    let read = |tool, arguments| {
        let payment = Payment::by_wallet(&settings, "Wallet", tool, &arguments)?;
        let trouble = payment.fault.as_ref().map(|_| " fault").or(payment.doubt.as_ref().map(|_| " doubt"));
        Some(format!("{} to {}{}", payment.amount_in_words(), payment.payee, trouble.unwrap_or_default()))
    };
    let send =
        |value: Value, token| read("send", json!({"transfer": {"value": value}, "to": "ann.eth", "token": token}));
    assert_eq!(send(json!(1e-7), "usdc").unwrap(), "0.000001 USDC to ann.eth");
    assert_eq!(send(json!("0.1"), "ETH").unwrap(), "0.1 ETH to ann.eth doubt");
    assert_eq!(send(json!("all"), USDC).unwrap(), "an unknown amount to ann.eth doubt");
    assert_eq!(read("raw", json!({"Value": 1500})).unwrap(), "0.0015 USDC to an unnamed payee");
    assert!(read("raw", json!({"value": 1, "VALUE": 9})).unwrap().ends_with("fault"));
    assert_eq!(read("fetch_paid", json!({"url": "https://a.example/b"})).unwrap(), "0.02 USDC to a.example");
    assert_eq!(read("fetch_free", json!({})), None);
}
