//! Tasks, which vCenter works on in its own time.

use kedge_plan::Fault;
use kedge_plan::driver::{Receipt, Sighting};
use kedge_plan::lookups::Operation;

use crate::session::Client;
use crate::soap::Failure;
use crate::xml::{Element, Reference};

impl Client {
    /// Starts a task, and looks once whether it is over already.
    pub(super) async fn start(
        &self,
        method: &str,
        this: &Reference,
        arguments: &[Element],
    ) -> Result<Receipt, Fault> {
        let task = self.call_for(method, this, arguments).await?;
        if let Ok(Some(found)) = self.object(&task, &["info"]).await
            && let Some(end) = end(method, found.get("info"))
        {
            return end.map(|()| Receipt::Done);
        }
        Ok(Receipt::Running(task.id))
    }

    /// vCenter forgets a task some minutes after its end, and when it restarts.
    pub(super) async fn follow(&self, task: &str) -> Sighting<Operation> {
        let found = self.object(&Reference::new("Task", task), &["info"]).await?;
        Ok(found.map(|task| match end("Task", task.get("info")) {
            None => Operation::Running,
            Some(Ok(())) => Operation::Succeeded,
            Some(Err(fault)) => Operation::Failed(fault.message),
        }))
    }
}

fn end(method: &str, info: &Element) -> Option<Result<(), Fault>> {
    match info.at("state").text.as_str() {
        "success" => Some(Ok(())),
        "error" => Some(Err(Failure::within(method, info.at("error")).fault)),
        _ => None,
    }
}
