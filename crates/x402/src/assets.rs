//! The networks, and the one asset on each that counts as USDC. What a seller calls its token proves nothing.

/// The CAIP-2 id, the name in version 1 of x402, and the address of USDC, which has 6 decimals on all of them.
const NETWORKS: &[(&str, &str, &str)] = &[
    ("eip155:8453", "base", "0x833589fcd6edb6e08f4c7c32d4f71b54bda02913"),
    ("eip155:84532", "base-sepolia", "0x036cbd53842c5426634e7929541ec2318f3dcf7e"),
    ("eip155:1", "ethereum", "0xa0b86991c6218b36c1d19d4a2e9eb0ce3606eb48"),
    ("eip155:137", "polygon", "0x3c499c542cef5e3811e1192ce70d8cc03d5c3359"),
    ("eip155:42161", "arbitrum", "0xaf88d065e77c8cc2239327c5edb3a432268e5831"),
    ("eip155:421614", "arbitrum-sepolia", "0x75faf114eafb1bdbe2f0316df893fd58ce46aa4d"),
    ("eip155:43114", "avalanche", "0xb97ef9ef8734c71904d8002f8b6bc66dd9c48a6e"),
    ("eip155:143", "monad", "0x754704bc059f8c67012fed69bc8a327a5aafb603"),
    ("eip155:10143", "monad-testnet", "0x534b2f3a21130d7a60830c2df862319e593943a3"),
    ("eip155:42220", "celo", "0xceba9300f2b948710d2653dd7b07f33a8b32118c"),
    ("eip155:1329", "sei", "0xe15fc38f6d8c56af07bbcbe3baf5708a2bf42392"),
    ("eip155:1328", "sei-testnet", "0x4fcf1784b31630811181f670aea7a7bef803eaed"),
    ("solana:5eykt4UsFv8P8NJdTREpY1vzqKqZKvdp", "solana", "EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v"),
    ("solana:EtWTRABZaYq6iMfeYKouRu166VU2xqa1", "solana-devnet", "4zMMC9srt5Ri5X14GAgXhaHii3GnPAEERYPJgZJDncDU"),
];

/// The CAIP-2 id, if the name is known.
pub fn network(name: &str) -> String {
    NETWORKS.iter().find(|(_, old, _)| old.eq_ignore_ascii_case(name)).map_or(name, |(id, ..)| id).to_owned()
}

pub fn usdc_on(network: &str) -> Option<&'static str> {
    NETWORKS.iter().find(|(id, ..)| *id == network).map(|(.., usdc)| *usdc)
}

pub fn is_usdc_somewhere(asset: &str) -> bool {
    NETWORKS.iter().any(|(.., usdc)| *usdc == address(asset))
}

/// One spelling of an address or a hash. Letter case is only a checksum in hexadecimal, whose `0x` may be left out.
pub fn address(written: &str) -> String {
    let (written, lower) = (written.trim(), written.trim().to_ascii_lowercase());
    let digits = lower.strip_prefix("0x").unwrap_or(&lower);
    let is_hex = [40, 64].contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_hex { format!("0x{digits}") } else { written.to_owned() }
}
