//! Services that their makers document as payable by x402. None has been contacted, so none lists a payee.

use crate::routes::service;
use crate::routes::service::{Draft, Service, ServiceOrigin};

/// Name, category, method, address, price in USDC and description.
const ROWS: &[[&str; 6]] = &[
    // exa.ai/docs/integrations/payments/x402/quickstart, and exa.ai/docs/admin/pricing
    ["Exa search", "search", "POST", "https://api.exa.ai/search", "0.007", "Web search"],
    [
        "Exa contents",
        "scrape",
        "POST",
        "https://api.exa.ai/contents",
        "0.001",
        "The text of a page; priced by the page",
    ],
    // docs.linkup.so/pages/documentation/platform/x402
    ["Linkup search", "search", "POST", "https://api.linkup.so/v1/search", "0.01", "Web search"],
    ["Linkup fetch", "scrape", "POST", "https://api.linkup.so/v1/fetch", "0.01", "The text of a page"],
    // coinmarketcap.com/api/documentation/ai-agent-hub/skills/cmc-x402
    [
        "CoinMarketCap quotes",
        "crypto",
        "GET",
        "https://pro-api.coinmarketcap.com/x402/v3/cryptocurrency/quotes/latest",
        "0.01",
        "Current prices of coins",
    ],
    // docs.coingecko.com/ai-integration/x402
    [
        "CoinGecko price",
        "crypto",
        "GET",
        "https://pro-api.coingecko.com/api/v3/x402/simple/price",
        "",
        "Current prices of coins",
    ],
];

pub fn services() -> impl Iterator<Item = Service> {
    ROWS.iter().filter_map(|&[name, category, method, url, price, description]| {
        let draft = Draft {
            name: Some(name.into()),
            description: Some(description.into()),
            method: service::method(method),
            categories: vec![category.into()],
            price: price.parse().ok(),
            ..Draft::default()
        };
        Some(Service::new(ServiceOrigin::BuiltIn, &service::address(url).ok()?, draft))
    })
}
