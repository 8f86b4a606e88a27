//! The node lab: vcsim, whose VMs boot. See "The node lab" in `docs/testing.md`.
//!
//! `site.sh` makes a network with no way out, and runs vcsim there. For each VM that is powered
//! on, the hypervisor starts `machine.sh`, which boots systemd on the disk that `scripts/tools/lab`
//! installed, with `guest/` laid over it. cloud-init then runs whatever the VM's guestinfo says.

mod hypervisor;
mod images;
mod release;
mod site;

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use self::hypervisor::Hypervisor;
use self::images::{Content, Image, REGISTRY};
use self::site::Site;
use crate::Inventory;
use crate::daemon::tool;

/// The site's own address in its network, 10.77.0.0/24.
const GATEWAY: &str = "10.77.0.1";
const VCENTER: &str = "10.77.0.1:443";

/// Whether kubelets get the provider ID that their user data gives them.
#[derive(Clone, Copy, PartialEq)]
pub enum ProviderIds {
    /// They do.
    Passed,
    /// The machine drops the flag, so a Node comes up without one.
    Withheld,
}

/// A vCenter at 10.77.0.1 with the templates `/DC0/vm/ubuntu-1.33` and `/DC0/vm/ubuntu-1.34`.
///
/// Its user is that of [`Vcsim`](crate::Vcsim). Machines get addresses from 10.77.0.20 up, and
/// have the image `registry.lab.test/shell:v1`, which runs bash. Dropping the lab ends all that
/// runs in it. Its folder goes too, unless the test is failing.
pub struct Lab {
    _hypervisor: Hypervisor,
    site: Arc<Site>,
}

impl Lab {
    /// Starts one, or says why the test is skipped.
    pub fn start(provider_ids: ProviderIds) -> Option<Self> {
        let output = |command: &mut Command| String::from_utf8(command.output().unwrap().stdout);
        if !cfg!(target_os = "linux") || output(Command::new("id").arg("-u")).unwrap() != "0\n" {
            return Self::skip("the node lab needs root on Linux");
        }
        let disk = PathBuf::from(output(&mut Command::new(tool("lab-disk"))).unwrap().trim());
        if !disk.is_dir() {
            return Self::skip("the node lab needs x86-64 and apt");
        }
        let site = Arc::new(Site::start());
        release::publish(&site.folder, &disk, &site.vcenter);
        Some(Self { _hypervisor: Hypervisor::start(site.clone(), disk, provider_ids), site })
    }

    /// Starts one for a long test, which runs only if `KEDGE_LAB` is `long`.
    pub fn start_long(provider_ids: ProviderIds) -> Option<Self> {
        if std::env::var("KEDGE_LAB").as_deref() != Ok("long") {
            return Self::skip("set KEDGE_LAB=long to run it");
        }
        Self::start(provider_ids)
    }

    fn skip(reason: &str) -> Option<Self> {
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        // The test harness would swallow what `eprintln!` prints.
        writeln!(std::io::stderr(), "skipped {test}: {reason}").ok();
        None
    }

    /// What its vCenter holds.
    pub fn vcenter(&self) -> &Inventory {
        &self.site.vcenter
    }

    /// A path in its folder, where `bundles.json` is the Bundles manifest for its templates.
    pub fn path(&self, name: &str) -> PathBuf {
        self.site.folder.join(name)
    }

    /// Makes an image of a program, for machines that boot later, and returns the image's name.
    pub fn add_image(&self, name: &'static str, program: &Path) -> String {
        let content = Content::Bytes(fs::read(program).unwrap());
        let image = Image::new(&format!("{name}:local"), name, content);
        images::write_archive(&self.path(&format!("images/{name}.tar")), &[image]);
        format!("{REGISTRY}/{name}:local")
    }

    /// A program in the lab's network, with nothing of the developer's environment but the PATH.
    /// It is killed when the thread that starts it ends.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new("nsenter");
        command.arg(format!("--net={}", self.site.namespace("net")));
        command.args(["setpriv", "--pdeathsig", "KILL"]).arg(program);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        if std::thread::panicking() && fs::write(self.path("keep"), "").is_ok() {
            eprintln!("The logs of the lab's machines are kept in {}", self.path("logs").display());
        }
    }
}

/// One of the files beside this one.
fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lab").join(name)
}
