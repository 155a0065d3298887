//! From a request to a handler, and back.

mod body;
mod front;
mod openapi;
mod route;

pub use body::{Empty, FormOrJson, Input, Json, Output, Query, Text, WithCookie, Written};
pub use front::{Front, Network, public_url};
pub use openapi::document;
pub use route::{Authorized, Route, Visit, router};
