//! What one throttled account, or one workload cluster that hangs, costs the other clusters.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use kedge_sandbox::{Effect, Fault, KUBERNETES, Outcome};
use serde_json::json;

use crate::cloud::Label;
use crate::figure::{Section, Target, percentile};
use crate::fleet::Member;
use crate::rig::Rig;
use crate::say;

/// The most clusters that are edited together.
const BATCH: usize = 20;

const ROUNDS: usize = 3;

/// The batch, and the edits so far.
struct Trial<'r> {
    rig: &'r mut Rig,
    batch: Vec<Member>,
    round: usize,
}

pub fn measure(rig: &mut Rig, section: &mut Section) -> Result<()> {
    let fleet = rig.fleet;
    say(format!("{} clusters: timing edits beside a fault", fleet.clusters));
    let (account, hanging) = (fleet.member(0).account, fleet.member(1));
    let (mut throttled, mut others): (Vec<_>, Vec<_>) =
        fleet.members().filter(|it| *it != hanging).partition(|it| it.account == account);
    throttled.truncate(BATCH);
    // The hanging cluster's neighbours have the most to lose, so they are up to half of the batch.
    let is_neighbour =
        |it: &mut Member| it.account == hanging.account && it.region == hanging.region;
    let mut batch = Vec::from_iter(others.extract_if(.., is_neighbour).take(BATCH / 2));
    batch.extend(others.into_iter().take(BATCH - batch.len()));

    let mut trial = Trial { rig, batch, round: 0 };
    // The first round also pays for sessions and connections.
    trial.time(&[])?;
    let hang = Fault::new(Effect::Hang).service(KUBERNETES).resource(hanging.eks_name());
    let throttle = Fault::new(Effect::Throttle).account(account);
    for (name, fault, victims) in [
        ("one cluster hangs", hang, vec![hanging]),
        ("one account is throttled", throttle, throttled),
    ] {
        let rounds = trial.rounds(&[])?;
        let [least, calm, most] = [0, 50, 100].map(|it| percentile(&rounds, it));
        section.note(format!("edits of {} clusters until ready, s", trial.batch.len()), calm);
        section.note("  the slowest round against the fastest, %", 100.0 * (most / least - 1.0));
        trial.rig.cloud.inject(&fault)?;
        trial.provoke(&victims)?;
        let longer = 100.0 * (percentile(&trial.rounds(&victims)?, 50) / calm - 1.0);
        section.judge(format!("longer while {name}, %"), longer, Target::Under(10.0));
        trial.rig.cloud.clear_faults()?;
    }
    Ok(())
}

impl Trial<'_> {
    /// Gives each cluster work both in AWS and through its own API.
    fn edit(&self, members: &[Member]) -> Result<()> {
        let variable = json!({"name": "WARM_IP_TARGET", "value": self.round.to_string()});
        let cni = json!({"spec": {"vpcCni": {"env": [variable]}}});
        let label = Label(format!("round-{}", self.round));
        for member in members {
            self.rig.api.patch(&member.pool(0), &label.patch())?;
            self.rig.api.patch(&member.control_plane(), &cni)?;
        }
        Ok(())
    }

    /// Edits the victims, and waits until the fault has hit a call.
    fn provoke(&mut self, victims: &[Member]) -> Result<()> {
        self.rig.cloud.news()?;
        self.round += 1;
        self.edit(victims)?;
        let is_victim = |account: &String| victims.iter().any(|it| it.account == *account);
        let is_hit = |outcome: &Outcome| match outcome {
            Outcome::Error(code) => code.starts_with("Throttling"),
            other => *other == Outcome::Lost,
        };
        let began = Instant::now();
        while !self.rig.cloud.news()?.iter().any(|it| is_victim(&it.account) && is_hit(&it.outcome))
        {
            ensure!(began.elapsed() < Duration::from_mins(1), "the fault hit no call");
            std::thread::sleep(Duration::from_millis(100));
        }
        Ok(())
    }

    /// The seconds from the batch's first edit until it is ready. The victims are edited just before.
    fn time(&mut self, victims: &[Member]) -> Result<f64> {
        self.round += 1;
        self.edit(victims)?;
        let began = Instant::now();
        self.edit(&self.batch)?;
        let mut paths = self.batch.iter().flat_map(|it| [it.pool(0), it.control_plane()]);
        paths.try_for_each(|path| self.rig.api.await_ready(&path))?;
        Ok(began.elapsed().as_secs_f64())
    }

    fn rounds(&mut self, victims: &[Member]) -> Result<Vec<f64>> {
        (0..ROUNDS).map(|_| self.time(victims)).collect()
    }
}
