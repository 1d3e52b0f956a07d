//! Setting up the server, and running it.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

use axum::routing::get;
use axum::{Router, middleware};
use lbd::Literature;
use lbd::corpus::online::Services;
use lbd::generation::ideas::Generator;
use lbd::nn::Hub;

use crate::api::{self, App};
use crate::corpus::Corpus;
use crate::jobs::Jobs;

use crate::{Error, Result, assets, guard};

/// The settings of a server. No request can change them.
pub struct Server {
    literature: Literature,
    services: Services,
    hub: Hub,
    generator: Option<Arc<dyn Generator>>,
}

/// A server that has its port. Connections wait until it [runs](Self::run).
pub struct Listening {
    listener: TcpListener,
    address: SocketAddr,
    router: Router,
}

impl Server {
    /// The page can narrow the scope of `literature`, but never widen it. If it is stored, papers can be added to it, and what
    /// other programs add shows at once.
    pub fn new(literature: Literature) -> Self {
        Self { literature, services: Services::default(), hub: Hub::from_env(), generator: None }
    }

    /// Where papers are fetched from.
    pub fn with_services(self, services: Services) -> Self {
        Self { services, ..self }
    }

    /// Where models come from.
    pub fn with_hub(self, hub: Hub) -> Self {
        Self { hub, ..self }
    }

    /// What writes ideas, in place of the plain proposals.
    pub fn with_generator(self, generator: Arc<dyn Generator>) -> Self {
        Self { generator: Some(generator), ..self }
    }

    /// Takes `port` on 127.0.0.1, or with 0 any that is free. Each question gets as many threads as the caller's rayon pool has.
    pub fn bind(self, port: u16) -> Result<Listening> {
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| Error::Bind { port, cause })?;
        let app = App {
            corpus: Corpus::new(self.literature)?,
            jobs: Jobs::new()?,
            models: lbd::Models::new(self.hub, None),
            generator: self.generator,
            services: self.services,
        };
        let router = Router::new()
            .route("/", get(assets::index))
            .route("/page/{name}", get(assets::file))
            .nest("/api", api::router(app))
            .layer(middleware::from_fn(guard::guard));
        Ok(Listening { address: listener.local_addr()?, listener, router })
    }
}

impl Listening {
    /// Where the page is.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Answers requests until the process ends. It brings its own runtime, so call it outside any other.
    pub fn run(self) -> Result<()> {
        self.listener.set_nonblocking(true)?;
        let serve =
            async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, self.router).await };
        Ok(tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(serve)?)
    }
}
