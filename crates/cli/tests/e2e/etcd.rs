//! The etcd driver against real members. Only Linux has many loopback addresses.
#![cfg(target_os = "linux")]

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use kedge_plan::driver::{
    Admission, ApiServer, Certificate, Driver, Observer, Order, Service, Sighting, Token,
};
use kedge_plan::resources::etcd::{Amendment, Member, Membership, Motion, Roster};
use kedge_plan::resources::kubeadm::Cluster;
use kedge_plan::{Access, Fault, FaultKind, ResourceId};
use kedge_testbed::Etcd;
use kedge_workload::Workload;

/// Only a hang takes this long.
const HANG: Duration = Duration::from_mins(3);

/// Signs in to etcd, and to nothing else.
struct Keys(Certificate);

#[async_trait]
impl Admission for Keys {
    async fn api_server(&self, _: &Access, _: &ResourceId) -> Sighting<ApiServer> {
        Ok(None)
    }

    async fn token(&self, _: &Access, _: &ResourceId) -> Result<Token, Fault> {
        Err(Fault::new(FaultKind::Credentials, "token", "etcd takes no tokens"))
    }

    fn distrust(&self, _: &Access) {}

    async fn certificate(&self, _: &ResourceId, _: Service) -> Sighting<Certificate> {
        Ok(Some(self.0.clone()))
    }
}

struct Client {
    driver: Workload,
    lookup: ResourceId,
}

impl Client {
    async fn until(&self, holds: impl Fn(&Roster) -> bool) -> Roster {
        let started = Instant::now();
        loop {
            let roster: Roster =
                self.driver.observe(&Access::default(), &self.lookup).await.unwrap().unwrap();
            if holds(&roster) {
                return roster;
            }
            assert!(started.elapsed() < HANG, "{roster:?}");
            tokio::time::sleep(Duration::from_millis(300)).await;
        }
    }

    async fn propose(&self, roster: Roster, motion: Motion) -> Result<(), Fault> {
        let order = Order { access: &Access::default(), id: &self.lookup, token: "" };
        Driver::<Membership>::execute(&self.driver, order, &Amendment { roster, motion })
            .await
            .map(drop)
    }

    /// etcd refuses changes for some seconds after its members have met.
    async fn carry(&self, motion: Motion, done: impl Fn(&Roster) -> bool) -> Roster {
        let started = Instant::now();
        loop {
            let roster = self.until(|_| true).await;
            if done(&roster) {
                return roster;
            }
            let outcome = self.propose(roster, motion.clone()).await;
            assert!(started.elapsed() < HANG, "{motion:?}: {outcome:?}");
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    }
}

fn at<'a>(roster: &'a Roster, address: &str) -> Option<&'a Member> {
    roster.members.iter().find(|it| it.address == address)
}

#[tokio::test]
async fn members_of_a_real_etcd_are_added_promoted_and_removed() {
    let mut etcd = Etcd::prepare();
    let [first, second, third] = &etcd.addresses.clone();
    let (authority, certificate, key) =
        (etcd.authority.clone(), etcd.certificate.clone(), etcd.key.clone());
    let client = Client {
        driver: Workload::new(Arc::new(Keys(Certificate { authority, certificate, key }))),
        lookup: Roster::id(&Cluster::id("fleet", "wren"), [first.as_str(), second].into_iter()),
    };
    assert!(client.until(|_| true).await.trouble.unwrap().contains("does not answer"));
    etcd.start_next();
    let alone = client.until(Roster::has_quorum).await;

    let joining = client.carry(Motion::Admit(second.clone()), |it| at(it, second).is_some()).await;
    let learner = at(&joining, second).unwrap();
    assert_eq!((learner.name.as_str(), learner.is_learner, learner.is_healthy), ("", true, false));
    let stale = client.propose(alone, Motion::Remove(learner.id)).await.unwrap_err();
    assert!(stale.message.contains("have changed"), "{stale:?}");
    etcd.start_next();
    client.until(|it| at(it, second).is_some_and(|it| it.is_healthy && it.is_learner)).await;
    client.carry(Motion::Promote(learner.id), |it| at(it, second).is_some_and(Member::votes)).await;

    let failed = client.carry(Motion::Admit(third.clone()), |it| at(it, third).is_some()).await;
    client.carry(Motion::Remove(at(&failed, third).unwrap().id), |it| it.members.len() == 2).await;

    let led = client
        .carry(Motion::Elect(learner.id), |it| at(it, second).is_some_and(|it| it.is_leader))
        .await;
    let left =
        client.carry(Motion::Remove(at(&led, first).unwrap().id), |it| it.members.len() == 1).await;
    assert_eq!(left.members[0].name, "m1");
    client.until(Roster::has_quorum).await;
    etcd.kill(1);
    client.until(|it| !it.has_quorum()).await;
}
