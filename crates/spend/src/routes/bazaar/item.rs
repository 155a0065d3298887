//! One item of a Bazaar, in either version's spelling. What it says of its own quality is not read.

use serde_json::Value;

use crate::routes::service::{Draft, Service, ServiceOrigin};
use crate::routes::{categories, service, spending};

/// `None` for an item with no web address.
pub fn read(item: &Value) -> Option<Service> {
    let first = |paths: &[&str]| paths.iter().find_map(|path| item.pointer(path).filter(|value| !value.is_null()));
    let text = |paths: &[&str]| {
        paths.iter().find_map(|path| item.pointer(path)?.as_str().filter(|text| !text.is_empty())).map(str::to_owned)
    };
    // Version 1 keeps in each way to pay what version 2 keeps in an extension.
    let input = |key: &str| {
        text(&[&format!("/extensions/bazaar/info/input/{key}"), &format!("/accepts/0/outputSchema/input/{key}")])
    };
    let url = service::address(&text(&["/resource", "/resource/url", "/url", "/accepts/0/resource"])?).ok()?;
    let name = text(&["/serviceName", "/resource/serviceName", "/metadata/name"]);
    let description =
        text(&["/description", "/resource/description", "/metadata/description", "/accepts/0/description"]);
    let (tool, category) = (input("toolName"), text(&["/category", "/metadata/category"]));
    let tags = first(&["/tags", "/resource/tags", "/metadata/tags"]).and_then(Value::as_array).into_iter().flatten();
    let prose =
        [name.as_deref(), tool.as_deref(), Some(url.path()), description.as_deref()].map(Option::unwrap_or_default);
    let output = first(&["/extensions/bazaar/info/output/example", "/accepts/0/outputSchema/output/properties"]);
    let prices = spending::prices(item);
    let price = spending::in_usdc(&prices).or(prices.first());
    let draft = Draft {
        categories: categories::guess(
            category.as_deref().into_iter().chain(tags.filter_map(Value::as_str)),
            &prose.join(" "),
        ),
        method: input("method").as_deref().and_then(service::method),
        price: price.and_then(|quoted| quoted.price),
        pay_to: price.and_then(|quoted| quoted.pay_to.clone()),
        network: price.map(|quoted| quoted.network.clone()),
        returns: output.and_then(Value::as_object).into_iter().flat_map(|fields| fields.keys().cloned()).collect(),
        name,
        description,
        tool,
    };
    Some(Service::new(ServiceOrigin::Discovered, &url, draft))
}
