//! What a command is about to do: found, shown, agreed to, and seen through.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow, bail};
use kedge_api::summary::{State, Summary};
use kedge_api::{Object, ObjectKey, annotations};
use kedge_engine::Clock;
use kedge_plan::{Code, Route, Scope, owner};
use kedge_sandbox::Assumed;
use kedge_store::Store;

use crate::args::ChangeArgs;
use crate::edit::edit;
use crate::render::{Line, Tone, plan};
use crate::site::Site;
use crate::terminal::{self, Stream};

/// The route from the cloud as it is to a set of objects.
pub struct Proposal {
    /// The steps and waits.
    pub route: Route,
    /// The clock that it was found on.
    pub clock: Clock,
    /// What a sandbox took to exist.
    pub assumed: Vec<Assumed>,
    /// What it does to a Kubernetes cluster that no step shows. That is real even in a rehearsal.
    pub side_effects: Vec<String>,
    /// The released objects that it takes back.
    pub taken_back: Vec<ObjectKey>,
    /// The default account and region, if anything is on AWS.
    scope: Option<Scope>,
    /// The vCenters that the objects name.
    servers: BTreeSet<String>,
    /// The objects that it neither creates nor deletes.
    lasting: BTreeSet<ObjectKey>,
}

/// The objects that the engine has seen, and that are sure to stay. One that is made for another
/// comes and goes, and one that is being deleted may take others of its namespace along.
fn lasting(objects: &[Object]) -> BTreeSet<ObjectKey> {
    let going = objects.iter().filter(|it| it.is_deleting() && it.annotation(owner::TAG).is_none());
    let unsure = BTreeSet::from_iter(going.map(|it| &it.metadata.namespace));
    let stays = |it: &&Object| {
        it.status().get(Summary::FIELD).is_some()
            && it.annotation(owner::TAG).or(it.annotation(annotations::GROUP)).is_none()
            && !unsure.contains(&it.metadata.namespace)
    };
    objects.iter().filter(stays).map(Object::key).collect()
}

impl Proposal {
    /// Reads the cloud. `objects` is all that the store would hold.
    pub async fn find(site: &Site, objects: Vec<Object>) -> Result<Self> {
        let clock = site.clock()?;
        let (cloud, assumed) = site.cloud_to_read(&objects, &clock).await?;
        let scope = match objects.iter().any(kedge_dialects::is_on_aws) {
            true => Some(cloud.identity.scope().await.map_err(|fault| anyhow!(fault.message))?),
            false => None,
        };
        let servers = objects.iter().filter(|it| it.kind.starts_with("VSphere"));
        let servers = servers.filter_map(|it| it.spec()["server"].as_str().map(str::to_owned));
        let (servers, lasting) = (servers.collect(), lasting(&objects));
        let (store, options) = (site.reader(), site.options());
        let route = kedge_engine::preview(objects, store, &cloud, &clock, &options).await;
        let route = route.map_err(|fault| anyhow!(fault.message))?;
        let (side_effects, taken_back) = (Vec::new(), Vec::new());
        Ok(Self { route, clock, assumed, side_effects, taken_back, scope, servers, lasting })
    }

    /// Prints the plan.
    pub fn show(&self, stream: Stream) -> Result<()> {
        stream.print(&plan::render(&self.route, &self.lasting, stream.width()))?;
        self.side_effects.iter().for_each(|it| terminal::remark(Tone::Busy, "warning: ", it));
        Ok(())
    }

    /// Prints the plan, and fails unless the user agrees to it or need not.
    pub fn agree(&self, site: &Site, args: ChangeArgs, stdin_was_input: bool) -> Result<()> {
        // A wait may end while the engine runs, and the steps behind it would then go unasked.
        let may_end = self.route.waits.iter().any(|(_, wait)| wait.code != Code::Paused.as_str());
        let may_change = (!self.route.steps.is_empty() || may_end) && site.rehearsal().is_none();
        let must_ask = (may_change || !self.side_effects.is_empty()) && !args.yes;
        let is_hidden = must_ask && Stream::Out.size().is_none() && Stream::Err.size().is_some();
        let stream = if args.output.is_json() || is_hidden { Stream::Err } else { Stream::Out };
        self.show(stream)?;
        stream.print(&[Line::default()])?;
        if !must_ask {
            return Ok(());
        }
        let target = match may_change {
            true => format!("{}, from {site}", self.places()),
            false => site.to_string(),
        };
        match terminal::confirm(&format!("Change {target}?"), stdin_was_input)? {
            Some(true) => Ok(()),
            Some(false) => bail!("not confirmed; nothing was changed"),
            None => bail!("this would change {target}; off a terminal, that needs --yes"),
        }
    }

    /// Every vCenter, and every account and region that a step is in: the default ones for what
    /// has none.
    fn places(&self) -> String {
        let scopes = self.route.steps.iter().map(|step| &step.resource.scope);
        let scopes = scopes.filter(|it| !self.servers.contains(&it.account));
        let aws = self.scope.iter().map(|home| {
            let list = |part: fn(&Scope) -> &str| {
                let named =
                    BTreeSet::from_iter(scopes.clone().map(part).filter(|it| !it.is_empty()));
                match named.is_empty() {
                    true => part(home).to_owned(),
                    false => Vec::from_iter(named).join(" and "),
                }
            };
            format!("AWS account {} in {}", list(|it| &it.account), list(|it| &it.region))
        });
        let places =
            Vec::from_iter(aws.chain(self.servers.iter().map(|it| format!("vCenter {it}"))));
        if places.is_empty() { "its objects".into() } else { places.join(" and ") }
    }

    /// Has the engine look again at each of `keys` whose status cannot be taken at its word: one
    /// that is not ready, or is ready although the route has steps or waits for it.
    pub async fn recheck(
        &self,
        store: &dyn Store,
        keys: impl IntoIterator<Item = &ObjectKey>,
    ) -> Result<()> {
        let steps = self.route.steps.iter().map(|step| &step.object);
        let on_route: BTreeSet<_> = steps.chain(self.route.waits.iter().map(|it| &it.0)).collect();
        let token = format!("{:016x}", rand::random::<u64>());
        for key in keys {
            let is_doubtful = |it: Summary| it.state != State::Ready || on_route.contains(key);
            // Without a current summary, the engine's next word is a fresh one anyway.
            let ask = |object: &mut Object| {
                if Summary::current(object).is_some_and(is_doubtful) {
                    object.metadata.annotations.insert(annotations::RECHECK.into(), token.clone());
                }
            };
            edit(store, key, ask).await?;
        }
        Ok(())
    }
}
