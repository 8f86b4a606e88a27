//! A scenario, step by step.

use std::collections::BTreeMap;
use std::time::Duration;

use kedge_api::Severity;
use kedge_api::summary::{State, Summary};
use serde_json::Value;
use tokio::task::JoinSet;

use super::actions::{Action, select};
use super::book::{Book, ByObject, Case, Outcome, Scenario, Step, title};
use super::pattern::{facts, holds, reach};
use super::views::Views;
use super::{loader, paths};
use crate::support::*;

/// Virtual time enough for any step.
const PATIENCE: Duration = Duration::from_secs(2 * 3600);

/// The fields of each object.
type Objects = BTreeMap<String, Value>;

pub struct Run {
    scenario: &'static Scenario,
    stage: Stage,
    /// The tasks of those who act beside Kedge.
    others: JoinSet<()>,
    views: Views,
    applied: Objects,
    /// What the loader has said of each object.
    findings: BTreeMap<String, Vec<String>>,
}

impl Run {
    /// Runs a scenario, and returns all that failed.
    pub async fn through(scenario: &'static Scenario) -> Vec<String> {
        let mut cast = Objects::new();
        scenario.casts.iter().for_each(|it| change(&mut cast, Book::get().cast(it)));
        change(&mut cast, &scenario.with);
        let (mut run, mut failures) = (Self::new(scenario).await, Vec::new());
        if let Err(why) = async { run.apply(&cast).await.and(run.settle().await) }.await {
            return vec![format!("at the start: {why}")];
        }
        for (number, step) in (1..).zip(&scenario.steps) {
            let start = if step.fresh { cast.clone() } else { run.applied.clone() };
            let mut found = Vec::new();
            let fatal = run.step(step, start, &mut found).await.err();
            failures.extend(found.iter().chain(&fatal).map(|it| format!("step {number}: {it}")));
            if fatal.is_some() {
                break;
            }
        }
        failures
    }

    async fn new(scenario: &'static Scenario) -> Self {
        let mut stage = Stage::new(0);
        stage.options.defaults.cross_namespace = true;
        stage.restart();
        let (others, views, applied, findings) = Default::default();
        let mut run = Self { scenario, stage, others, views, applied, findings };
        run.act(&scenario.prepare).await;
        run
    }

    async fn act(&mut self, actions: &[Action]) {
        for action in actions {
            action.act(&mut self.stage, &mut self.others).await;
        }
    }

    /// An error ends the scenario.
    async fn step(
        &mut self,
        step: &Step,
        mut base: Objects,
        failures: &mut Vec<String>,
    ) -> Result<(), String> {
        let (givens, cases): (Vec<_>, Vec<_>) =
            Book::get().cases(&step.cases).into_iter().partition(Case::is_given);
        change(&mut base, &step.with);
        let base = self.edited(&base, &givens);
        if step.minutes.is_some() {
            self.views.edited = self.stage.mark();
            self.apply(&base).await?;
        }
        self.act(&step.actions).await;
        if let Some(count) = step.minutes.filter(|_| !cases.is_empty()) {
            self.stage.pass(minutes(count)).await;
        }
        self.look().await;
        let before = self.views.all.clone();

        let lasting = cases.iter().filter(|it| !matches!(it.outcome, Outcome::Fixed));
        let mut goal = self.edited(&base, lasting);
        self.views.edited = self.stage.mark();
        self.check_fixed(&base, &cases, failures).await?;
        self.apply(&goal).await?;
        if !step.then.is_empty() {
            self.stage.pass(minutes(1)).await;
            change(&mut goal, &step.then);
            self.apply(&goal).await?;
        }
        self.replace(&step.replace).await?;
        let rest = match step.minutes {
            Some(count) => {
                self.stage.pass(minutes(count)).await;
                Ok(())
            }
            None => self.settle().await,
        };

        self.look().await;
        let after = &self.views.all;
        for case in &cases {
            failures.extend(judge(case, &before, after).err().map(|why| format!("{case}: {why}")));
        }
        failures.extend(step.shows.iter().filter_map(|it| matches(after, it).err()));
        rest
    }

    /// Tries the fixed fields together, and then alone each that another has hidden.
    async fn check_fixed(
        &mut self,
        base: &Objects,
        cases: &[Case],
        failures: &mut Vec<String>,
    ) -> Result<(), String> {
        let fixed = Vec::from_iter(cases.iter().filter(|it| it.fixed.is_some()));
        if fixed.is_empty() {
            return Ok(());
        }
        let is_named = |case: &Case, waits: &[String]| {
            let fixed = case.fixed.as_deref().unwrap_or_default();
            waits.iter().any(|it| match fixed.strip_prefix('~') {
                Some(words) => it.contains(words),
                None => it.contains("immutable-field") && paths::named(it, fixed).is_some(),
            })
        };
        let waits = self.attempt(&self.edited(base, fixed.iter().copied())).await?;
        for case in fixed.into_iter().filter(|it| !is_named(it, &waits)) {
            let waits =
                self.attempt(&self.edited(base, [case])).await.unwrap_or_else(|it| vec![it]);
            if !is_named(case, &waits) {
                failures.push(format!("{case}: no wait calls it immutable: {waits:?}"));
            }
        }
        Ok(())
    }

    async fn attempt(&mut self, objects: &Objects) -> Result<Vec<String>, String> {
        self.apply(objects).await?;
        self.stage.pass(minutes(1)).await;
        Ok(self.waits().await)
    }

    async fn replace(&mut self, wanted: &[String]) -> Result<(), String> {
        let objects = self.applied.clone();
        for wanted in wanted {
            if wanted == "*" {
                *self = Self::new(self.scenario).await;
                continue;
            }
            let doomed = select(&self.stage, wanted).await;
            self.act(&[Action::Delete(wanted.clone())]).await;
            let deadline = self.stage.now() + PATIENCE;
            for object in doomed {
                while self.stage.get(&object.key()).await.is_some() {
                    if self.stage.now() > deadline {
                        return Err(format!("{wanted} does not go: {:?}", self.waits().await));
                    }
                    self.stage.pass(minutes(1)).await;
                }
            }
            // Others may have gone with it.
            self.applied.clear();
        }
        self.apply(&objects).await
    }

    fn edited<'a>(&self, base: &Objects, cases: impl IntoIterator<Item = &'a Case>) -> Objects {
        let (mut objects, now) =
            (base.clone(), json!(self.stage.now().strftime("%FT%TZ").to_string()));
        for case in cases {
            let value = case.value.as_ref().unwrap_or_else(|| panic!("{case} needs a value"));
            let value = if value == "NOW" { &now } else { value };
            paths::set(objects.entry(case.object.clone()).or_default(), &case.path, value);
        }
        objects
    }

    /// Applies the objects that have changed, as the loader reads them.
    async fn apply(&mut self, objects: &Objects) -> Result<(), String> {
        let mut manifests = Vec::new();
        for (name, fields) in objects.iter().filter(|it| self.applied.get(it.0) != Some(it.1)) {
            let mut loaded = loader::load(name, fields);
            if let Some(error) = loaded.findings.iter().find(|it| it.severity == Severity::Error) {
                return Err(error.to_string());
            }
            let warnings = loaded.findings.into_iter().map(|it| it.message);
            self.findings.insert(name.clone(), warnings.collect());
            let object = loaded.objects.remove(0);
            match self.stage.get(&object.key()).await.filter(|it| it.is_deleting()) {
                // To apply it would take its deletion back.
                Some(mut going) => {
                    for (name, value) in object.spec().as_object().into_iter().flatten() {
                        going.body["spec"][name] = value.clone();
                    }
                    self.stage.store().update(&going).await.unwrap();
                }
                None => manifests.push(Manifest::from(object)),
            }
        }
        self.stage.apply(&manifests).await;
        self.applied.clone_from(objects);
        Ok(())
    }

    async fn settle(&mut self) -> Result<(), String> {
        match tokio::time::timeout(PATIENCE, self.stage.until_ready()).await {
            Ok(outcome) => outcome,
            Err(_) => Err(format!("not ready: {:#?}", self.waits().await)),
        }
    }

    async fn waits(&self) -> Vec<String> {
        let mut all = Vec::new();
        for object in self.stage.objects().await {
            let summary = Summary::current(&object).filter(|it| it.state != State::Ready);
            for wait in
                summary.into_iter().flat_map(|it| it.waits).filter(|it| it.waits_for.is_none())
            {
                let field = wait.field.unwrap_or_default();
                all.push(format!("{}: {} {field}: {}", object.key(), wait.code, wait.message));
            }
        }
        all
    }

    /// Refreshes the views, and adds `findings`, which are the loader's, by object.
    async fn look(&mut self) {
        self.views.refresh(&self.stage).await;
        self.views.all["findings"] = json!(self.findings);
    }
}

fn change(objects: &mut Objects, changes: &ByObject) {
    for (object, fields) in changes {
        let target = objects.entry(object.clone()).or_insert(json!({}));
        fields.iter().for_each(|(path, value)| paths::set(target, path, value));
    }
}

/// Whether the step has brought about what the case says.
fn judge(case: &Case, before: &Value, after: &Value) -> Result<(), String> {
    let own = |views: &Value| {
        views[title(case.kind())][case.object.rsplit('/').next().unwrap_or_default()].clone()
    };
    if let Some(((kind, prefix), value)) = case.child.as_ref().zip(case.value.as_ref()) {
        let path = paths::plain(&case.path[prefix.len()..]);
        matches(after, &json!({format!("{}.*.spec.{path}", title(kind)): value}))?;
    }
    match &case.outcome {
        Outcome::Shows(pattern) => {
            matches(after, pattern)?;
            let new = facts(pattern).iter().filter(|it| !holds(before, it)).count();
            // Values that were all there may be new together.
            let (new, leaves) =
                (new.max(usize::from(!holds(before, pattern))), case.leaves().len());
            let lack = || format!("it sets {leaves} leaves, and only {new} of its values are new");
            (new >= leaves).then_some(()).ok_or_else(lack)
        }
        Outcome::Warns | Outcome::Refused => case.leaves().iter().try_for_each(|leaf| {
            let said = |views: &Value| {
                let summary = own(views)["status"][Summary::FIELD].take();
                let mut all = reach(&summary, "waits");
                if matches!(case.outcome, Outcome::Warns) {
                    all = vec![&summary["warnings"], &views["findings"][&case.object]];
                }
                json!(all).to_string().replace('"', " ")
            };
            let field = paths::named(&said(after), leaf);
            let field = field.filter(|_| paths::named(&said(before), leaf).is_none());
            paths::check_listed(&field.ok_or(format!("{leaf} is not newly in {}", said(after)))?)
        }),
        Outcome::Restored => {
            let [then, now] = [before, after].map(|it| own(it)["spec"][&case.path].take());
            let is_back = now == then && !now.is_null() && Some(&now) != case.value.as_ref();
            is_back.then_some(()).ok_or(format!("it was {then}, and is {now}"))?;
            paths::check_listed(&case.path)
        }
        Outcome::Fixed | Outcome::Given => Ok(()),
    }
}

/// Says what there is instead, unless the pattern matches.
fn matches(views: &Value, pattern: &Value) -> Result<(), String> {
    let mut parts = pattern.as_object().into_iter().flatten();
    let Some((path, part)) = parts.find(|(path, it)| !holds(views, &json!({*path: it}))) else {
        return Ok(());
    };
    let mut place = path.as_str();
    while reach(views, place).is_empty() {
        place = place.rsplit_once('.').map_or("", |it| it.0);
    }
    let found =
        if place.is_empty() { "nothing".into() } else { json!(reach(views, place)).to_string() };
    let most = if std::env::var_os("KEDGE_TRACE").is_some() { usize::MAX } else { 600 };
    Err(format!(
        "{path} is not {part}; {place} has {}",
        String::from_iter(found.chars().take(most))
    ))
}
