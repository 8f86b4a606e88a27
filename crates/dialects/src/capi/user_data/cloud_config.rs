//! The fields that both kinds of config pass on to cloud-init.

use kedge_api::capi::{DiskSetup, File, Filesystem, Ntp, Partition, User};
use serde_json::{Map, Value, json};

use super::encoding::yaml;
use crate::spec::text;

pub(in crate::capi) struct CloudConfig<'a> {
    pub files: &'a Option<Vec<File>>,
    pub users: &'a Option<Vec<User>>,
    pub ntp: &'a Option<Ntp>,
    pub disks: &'a Option<DiskSetup>,
    pub mounts: &'a Option<Vec<Vec<String>>>,
    pub commands: Vec<String>,
}

impl CloudConfig<'_> {
    /// Its MIME part, unless it asks for nothing.
    pub fn part(&self) -> Option<(&'static str, String)> {
        let used = self.modules();
        (!used.is_empty())
            .then(|| ("text/cloud-config", format!("#cloud-config\n{}", yaml(&used.into()))))
    }

    /// The settings of the modules that it uses.
    pub fn modules(&self) -> Map<String, Value> {
        let DiskSetup { filesystems, partitions } = self.disks.clone().unwrap_or_default();
        let tables = partitions.iter().flatten().map(|it| (it.device.clone(), table(it)));
        let modules = [
            ("write_files", self.files.iter().flatten().map(file).collect()),
            ("users", self.users.iter().flatten().map(user).collect()),
            ("ntp", json!(self.ntp)),
            ("disk_setup", Value::Object(tables.collect())),
            ("fs_setup", filesystems.iter().flatten().map(filesystem).collect()),
            ("mounts", json!(self.mounts)),
            ("runcmd", json!(self.commands)),
        ];
        let is_used = |value: &Value| ![Value::Null, json!([]), json!({})].contains(value);
        let used = modules.into_iter().filter(|(_, value)| is_used(value));
        used.map(|(name, value)| (name.to_owned(), value)).collect()
    }
}

fn file(file: &File) -> Value {
    json!({
        "path": file.path,
        "content": file.content.as_deref().unwrap_or_default(),
        "encoding": text(&file.encoding),
        "owner": text(&file.owner),
        "permissions": text(&file.permissions),
        "append": file.append,
    })
}

fn user(user: &User) -> Value {
    json!({
        "name": user.name,
        "gecos": user.gecos,
        "groups": user.groups,
        "homedir": user.home_dir,
        // To cloud-init `inactive` is a number of days. A date in the past disables the account.
        "expiredate": user.inactive.filter(|it| *it).map(|_| "1970-01-02"),
        "lock_passwd": user.lock_password,
        "passwd": user.passwd,
        "primary_group": user.primary_group,
        "shell": user.shell,
        "ssh_authorized_keys": user.ssh_authorized_keys,
        "sudo": user.sudo,
    })
}

fn table(partition: &Partition) -> Value {
    json!({
        "layout": partition.layout,
        "overwrite": partition.overwrite,
        "table_type": partition.table_type,
    })
}

fn filesystem(filesystem: &Filesystem) -> Value {
    json!({
        "device": filesystem.device,
        "filesystem": filesystem.filesystem,
        "label": filesystem.label,
        "partition": filesystem.partition,
        "overwrite": filesystem.overwrite,
        "extra_opts": filesystem.extra_opts,
    })
}
