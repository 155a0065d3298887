//! How the operator gives the server its judge.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use handrail_home::files;
use handrail_home::judge::{Api, Settings, USUAL_MAX_CHARS, USUAL_TIMEOUT};
use handrail_llm::{Endpoint, Key};

use super::Judge;

const LONGEST_KEY: usize = 4096;

#[derive(clap::Args)]
#[command(next_help_heading = "One judge for all members")]
pub struct Options {
    /// The model's base address, such as http://127.0.0.1:11434/v1. HANDRAIL_JUDGE_URL gives it too
    #[arg(long, value_name = "URL")]
    judge_url: Option<String>,
    /// The model's name. HANDRAIL_JUDGE_MODEL gives it too
    #[arg(long, value_name = "NAME")]
    judge_model: Option<String>,
    /// openai (the default) or anthropic. HANDRAIL_JUDGE_API gives it too
    #[arg(long, value_name = "API")]
    judge_api: Option<String>,
    /// A file that contains the key. HANDRAIL_JUDGE_KEY gives the key itself
    #[arg(long, value_name = "FILE")]
    judge_key_file: Option<PathBuf>,
    /// Another model for images
    #[arg(long, value_name = "NAME")]
    judge_vision_model: Option<String>,
    /// How long to wait for a verdict
    #[arg(long, value_name = "SECONDS", default_value_t = USUAL_TIMEOUT)]
    judge_timeout: u32,
    /// A longer action is "cannot tell"
    #[arg(long, value_name = "N", default_value_t = USUAL_MAX_CHARS)]
    judge_max_chars: u32,
    /// How many questions each member or agent key may ask in ten minutes
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    judge_limit: u32,
}

impl Options {
    pub fn judge(self) -> Result<Option<Judge>> {
        let given = |flag: Option<String>, name| flag.or_else(|| crate::variable(name));
        let (url, model) =
            (given(self.judge_url, "HANDRAIL_JUDGE_URL"), given(self.judge_model, "HANDRAIL_JUDGE_MODEL"));
        let api = given(self.judge_api, "HANDRAIL_JUDGE_API");
        let read =
            |file| files::read_typed(file, LONGEST_KEY).with_context(|| format!("cannot read {}", file.display()));
        let key = given(self.judge_key_file.as_deref().map(read).transpose()?, "HANDRAIL_JUDGE_KEY");
        let is_wanted = [&url, &model, &api, &key, &self.judge_vision_model].iter().any(|it| it.is_some());
        let Some((url, model)) = url.zip(model) else {
            ensure!(!is_wanted, "a judge needs both --judge-url and --judge-model");
            return Ok(None);
        };
        let endpoint = Endpoint::new(Settings {
            api: api.map_or(Ok(Api::OpenAi), |api| api.parse()).map_err(|why| anyhow!("--judge-api: {why}"))?,
            url,
            model,
            vision_model: self.judge_vision_model,
            timeout: self.judge_timeout,
            max_chars: self.judge_max_chars,
        })?;
        let key = key.map(|key| Key::new(&key, endpoint.url())).transpose().context("the judge's key")?;
        Ok(Some(Judge::new(endpoint, key, self.judge_limit)))
    }
}
