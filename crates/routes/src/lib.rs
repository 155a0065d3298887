//! A catalogue of paid services, with scores and routes.
