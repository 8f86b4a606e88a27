//! What a node makes of its user data. Nothing is run: a few plain rules stand in for a boot.

mod parts;
mod shell;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use parts::unpacked;
pub use shell::fails;

/// What user data says about the cluster to join, or what is true of a cluster.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Joining {
    pub name: Option<String>,
    pub endpoint: Option<String>,
    pub authority: Option<String>,
    /// The kubelet's arguments, each as one word.
    pub flags: Vec<String>,
}

impl Joining {
    /// The first thing that it says and that is not true of `cluster`.
    pub fn mistake(&self, cluster: &Self) -> Option<Mistake> {
        let pairs = [
            (Mistake::Name, &self.name, &cluster.name),
            (Mistake::Endpoint, &self.endpoint, &cluster.endpoint),
            (Mistake::Authority, &self.authority, &cluster.authority),
        ];
        let wrong = pairs.into_iter().find(|(_, told, truth)| told.is_some() && told != truth);
        wrong.map(|(mistake, ..)| mistake)
    }
}

/// What user data can have wrong about a cluster.
pub enum Mistake {
    Name,
    Endpoint,
    Authority,
}

/// What cloud-init and nodeadm find in user data.
#[derive(Default)]
pub struct Orders {
    /// Every command, in the order of running, as one script.
    pub script: String,
    /// The `spec` of each NodeConfig.
    node_configs: Vec<Value>,
    /// The kind of the first part that is not valid YAML.
    pub unreadable: Option<&'static str>,
    /// Whether `bootstrap.sh` is called in a part that is of no known kind, and so is not run.
    pub skips_bootstrap: bool,
}

impl Orders {
    /// The first command that fails.
    pub fn failing_command(&self) -> Option<&str> {
        self.script.lines().find(|line| fails(line)).map(str::trim_end)
    }

    /// The number of the line that calls `bootstrap.sh`, and what its arguments say.
    pub fn bootstrap(&self) -> Option<(usize, Joining)> {
        shell::bootstrap(&self.script)
    }

    /// What nodeadm's NodeConfigs say, of which later ones override earlier ones.
    pub fn node_config(&self) -> Result<Option<Joining>, String> {
        if self.unreadable == Some(parts::NODE_CONFIG) {
            return Err("the NodeConfig is not valid YAML".to_owned());
        }
        if self.node_configs.is_empty() {
            return Ok(None);
        }
        let field = |name: &str| {
            let mut values = self.node_configs.iter().filter_map(|it| it["cluster"][name].as_str());
            let value = values.rfind(|it| !it.is_empty()).map(str::to_owned);
            value.ok_or_else(|| format!("the NodeConfig lacks spec.cluster.{name}"))
        };
        field("cidr")?;
        Ok(Some(Joining {
            name: Some(field("name")?),
            endpoint: Some(field("apiServerEndpoint")?),
            authority: Some(field("certificateAuthority")?),
            flags: self.node_configs.iter().flat_map(|it| flags(&it["kubelet"])).collect(),
        }))
    }

    /// Why a node that has only these to go by does not join `cluster`. With neither a NodeConfig
    /// nor a call of `bootstrap.sh`, its image is taken to know the way.
    pub fn misdirection(&self, cluster: &Joining) -> Option<String> {
        let told = match self.node_config() {
            Ok(None) if self.skips_bootstrap => {
                return Some("the script has no #! line".to_owned());
            }
            Ok(config) => config.or_else(|| Some(self.bootstrap()?.1))?,
            Err(problem) => return Some(problem),
        };
        let what = match told.mistake(cluster)? {
            Mistake::Name => "cluster name",
            Mistake::Endpoint => "endpoint",
            Mistake::Authority => "certificate authority",
        };
        Some(format!("the user data has the wrong {what}"))
    }
}

/// The flags of a NodeConfig's kubelet, with the taints of its configuration as more of them.
fn flags(kubelet: &Value) -> Vec<String> {
    let taints = kubelet["config"]["registerWithTaints"].as_array().into_iter().flatten();
    let taints = taints.map(|taint| {
        let [key, value, effect] =
            ["key", "value", "effect"].map(|it| taint[it].as_str().unwrap_or_default());
        format!("--register-with-taints={key}={value}:{effect}")
    });
    let flags = kubelet["flags"].as_array().into_iter().flatten().filter_map(Value::as_str);
    taints.chain(flags.flat_map(shell::words)).collect()
}

/// The text without the values that EKS generates.
pub fn masked(text: &str) -> String {
    let orders = Orders::read(text.as_bytes());
    let told = [orders.node_config().ok().flatten(), orders.bootstrap().map(|it| it.1)];
    let generated = told.into_iter().flatten().flat_map(|it| [it.endpoint, it.authority]).flatten();
    generated.fold(text.to_owned(), |text, value| text.replace(&value, "GENERATED"))
}
