//! The options of `fetch`, and where the services are.

use clap::Subcommand;
use lbd::corpus::online::Services;
use lbd::{AroundParams, FetchParams};

#[derive(Subcommand)]
pub enum Fetch {
    /// Search PubMed
    #[command(after_help = "Example: lbd fetch pubmed migraine --around")]
    Pubmed {
        /// In PubMed's own syntax
        query: String,
        /// Also fetch the literatures around it, which discovery needs
        #[arg(long)]
        around: bool,
        /// How many neighbouring concepts to follow
        #[arg(long, requires = "around", default_value_t = AroundParams::default().bridges, value_name = "N")]
        bridges: usize,
        /// How many papers to take for each
        #[arg(long, requires = "around", default_value_t = AroundParams::default().per_bridge, value_name = "N")]
        per_bridge: usize,
        #[command(flatten)]
        common: Common,
    },
    /// Search Europe PMC
    #[command(after_help = "Example: lbd fetch europepmc \"holy basil\" --full-text")]
    Europepmc {
        /// In Europe PMC's own syntax
        query: String,
        /// Add each paper's references
        #[arg(long)]
        references: bool,
        /// Add the full text of open-access papers
        #[arg(long)]
        full_text: bool,
        #[command(flatten)]
        common: Common,
    },
    /// Search OpenAlex, which covers every field
    #[command(after_help = "Example: lbd fetch openalex \"literature-based discovery\"")]
    Openalex {
        /// Words, "phrases", AND, OR and NOT
        query: String,
        #[command(flatten)]
        common: Common,
    },
    /// Add missing abstracts and references, by DOI or PMID
    #[command(after_help = "Example: lbd fetch fill --cited --limit 500")]
    Fill {
        /// Also bring in the papers that the corpus cites most
        #[arg(long)]
        cited: bool,
        /// Also bring in papers that cite the corpus
        #[arg(long)]
        citing: bool,
        #[command(flatten)]
        common: Common,
    },
    /// Load NLM's current MeSH descriptors and supplementary records as a vocabulary
    #[command(after_help = "Example: lbd fetch mesh")]
    Mesh {
        #[command(flatten)]
        online: Online,
    },
}

#[derive(clap::Args)]
pub struct Common {
    /// The most papers to take
    #[arg(long, default_value_t = FetchParams::default().limit, value_name = "N")]
    pub limit: usize,
    /// Add PubTator 3's entities and relations
    #[arg(long)]
    pub pubtator: bool,
    /// Fetch again what the corpus already has, and do not resume
    #[arg(long)]
    pub refresh: bool,
    /// Label these papers, for use with --within
    #[arg(long)]
    pub tag: Vec<String>,
    #[command(flatten)]
    pub online: Online,
}

/// Keys come only from the environment, since other users can read a command line.
#[derive(clap::Args)]
#[command(next_help_heading = "Services (keys are read from NCBI_API_KEY and OPENALEX_API_KEY)")]
pub struct Online {
    /// Your address, which NCBI asks for
    #[arg(long, env = "LBD_EMAIL")]
    email: Option<String>,
    /// How often to try a request again
    #[arg(long, env = "LBD_RETRIES", default_value_t = Services::default().retries, value_name = "N", hide_short_help = true)]
    retries: usize,
    /// The base address of PubMed's E-utilities
    #[arg(long, env = "LBD_PUBMED_URL", default_value_t = Services::default().pubmed, value_name = "URL", hide_short_help = true)]
    pubmed_url: String,
    /// The base address of Europe PMC
    #[arg(long, env = "LBD_EUROPEPMC_URL", default_value_t = Services::default().europepmc, value_name = "URL", hide_short_help = true)]
    europepmc_url: String,
    /// The base address of OpenAlex
    #[arg(long, env = "LBD_OPENALEX_URL", default_value_t = Services::default().openalex, value_name = "URL", hide_short_help = true)]
    openalex_url: String,
    /// The base address of PubTator 3
    #[arg(long, env = "LBD_PUBTATOR_URL", default_value_t = Services::default().pubtator, value_name = "URL", hide_short_help = true)]
    pubtator_url: String,
    /// The address of the folder of NLM's MeSH files
    #[arg(long, env = "LBD_MESH_URL", default_value_t = Services::default().mesh, value_name = "URL", hide_short_help = true)]
    mesh_url: String,
}

impl Online {
    pub fn services(&self) -> Services {
        let key =
            |name| std::env::var(name).ok().map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
        Services {
            pubmed: self.pubmed_url.clone(),
            europepmc: self.europepmc_url.clone(),
            openalex: self.openalex_url.clone(),
            pubtator: self.pubtator_url.clone(),
            mesh: self.mesh_url.clone(),
            ncbi_key: key("NCBI_API_KEY"),
            openalex_key: key("OPENALEX_API_KEY"),
            email: self.email.clone(),
            retries: self.retries,
            ..Services::default()
        }
    }
}
