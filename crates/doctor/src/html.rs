//! A report as one page that needs nothing else.

use std::collections::{BTreeMap, BTreeSet};

use kedge_api::{ObjectKey, Severity};

use crate::tree::{self, Tree};
use crate::{Affected, Finding, Report, Snapshot, Verdict};

/// The policy would stop a script or a request even if one got in.
const HEAD: &str = concat!(
    "<!doctype html>\n<html lang=en><meta charset=utf-8>\n",
    "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
    "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n",
    "<title>kedge doctor</title>\n<style>\n",
    include_str!("html.css"),
    "</style>\n<main>\n",
);

/// How many objects of a finding are shown before the rest is folded away.
const UNFOLDED: usize = 2;

/// The findings of each object: the severity, the position in the report, and the code.
type Marks<'r> = BTreeMap<&'r ObjectKey, BTreeSet<(Severity, usize, &'static str)>>;

/// Markup can only be a literal, and all else is escaped.
struct Page(String);

impl Page {
    /// Adds markup, with a text in the place of each `{}`.
    fn add(&mut self, markup: &'static str, texts: &[&dyn ToString]) {
        for (index, piece) in markup.split("{}").enumerate() {
            self.0.push_str(piece);
            let text = texts.get(index).map(|text| text.to_string()).unwrap_or_default();
            for character in text.chars() {
                match character {
                    '&' | '<' | '>' | '"' | '\'' => {
                        self.0 += &format!("&#{};", u32::from(character))
                    }
                    // These would reorder the text around them, or drive a terminal that shows it.
                    '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {}
                    _ if character.is_control() && character != '\n' => self.0.push(' '),
                    _ => self.0.push(character),
                }
            }
        }
        self.0.push('\n');
    }

    fn heading(&mut self, finding: &Finding) {
        self.add(
            "<span class=badge>{}</span> <code class=faint>{}</code>",
            &[&finding.severity, &finding.code],
        );
    }

    fn objects(&mut self, affected: &[Affected]) {
        let (first, rest) = affected.split_at(affected.len().min(UNFOLDED));
        first.iter().for_each(|it| self.object(it));
        if !rest.is_empty() {
            self.add("<details class=more><summary>{} more</summary>", &[&rest.len()]);
            rest.iter().for_each(|it| self.object(it));
            self.add("</details>", &[]);
        }
    }

    fn object(&mut self, Affected { object, message, evidence, fix, location }: &Affected) {
        self.add(
            "<div class=object><b>{}</b> <code class=faint>{}</code><p>{}</p><ul class=evidence>",
            &[object, &location.as_deref().unwrap_or_default(), message],
        );
        evidence.iter().for_each(|line| self.add("<li><code>{}</code>", &[line]));
        self.add("</ul><pre class=fix>{}</pre></div>", &[fix]);
    }

    fn findings(&mut self, report: &Report) {
        let mut id = 0;
        for (root, consequences) in report.causes() {
            self.add("<article class=\"card {}\" id=f{}>", &[&root.severity, &id]);
            self.heading(root);
            self.add("<h3>{}</h3>", &[&root.cause]);
            self.objects(&root.affected);
            for (finding, id) in consequences.iter().zip(id + 1..) {
                self.add(
                    "<details class=\"consequence {}\" id=f{}><summary>As a result:",
                    &[&finding.severity, &id],
                );
                self.heading(finding);
                self.add("{}</summary>", &[&finding.cause]);
                self.objects(&finding.affected);
                self.add("</details>", &[]);
            }
            self.add("</article>", &[]);
            id += 1 + consequences.len();
        }
    }

    fn tree(&mut self, tree: &Tree, marks: &Marks) {
        let of = |key: &ObjectKey| marks.get(key).into_iter().flatten().copied();
        let worst = tree.iter().flat_map(|(_, it)| of(&it.key())).min().map(|(worst, ..)| worst);
        let cluster = tree[0].1.key();
        let open = if worst.is_some() { " open" } else { "" };
        self.add("<details class=card{}><summary><b>{}</b>", &[&open, &cluster]);
        match worst {
            Some(worst) => self.add("<span class=\"badge {}\">{}</span>", &[&worst, &worst]),
            None => self.add("<span class=\"badge good\">no findings</span>", &[]),
        }
        self.add("<code class=faint>{}</code></summary><ul class=tree>", &[&cluster.group]);
        let mut level = 0;
        for (depth, object) in tree {
            let key = object.key();
            if key.group.is_empty() && !marks.contains_key(&key) {
                continue;
            }
            let depth = (*depth).min(level + 1);
            (level..depth).for_each(|_| self.add("<ul>", &[]));
            (depth..level).for_each(|_| self.add("</ul>", &[]));
            level = depth;
            let state = tree::state(object).unwrap_or_default();
            self.add(
                "<li><p>{} <b>{}</b> <span class=faint>{}</span>",
                &[&key.kind, &key.name, &state],
            );
            for (severity, id, code) in of(&key) {
                self.add("<a class=\"badge {}\" href=#f{}>{}</a>", &[&severity, &id, &code]);
            }
            self.add("</p>", &[]);
        }
        (0..=level).for_each(|_| self.add("</ul>", &[]));
        self.add("</details>", &[]);
    }

    fn verdict(&mut self, Verdict { cluster, refusals, .. }: &Verdict) {
        let name =
            cluster.as_ref().map_or("Objects outside any cluster".into(), ObjectKey::to_string);
        let (tone, word) =
            if refusals.is_empty() { ("good", "supported") } else { ("error", "not supported") };
        self.add(
            "<article class=\"card {}\"><b>{}</b> <span class=badge>{}</span>",
            &[&tone, &name, &word],
        );
        for refusal in refusals {
            self.add("<div class=object><p>{}</p><ul class=evidence>", &[&refusal.message]);
            refusal.objects.iter().for_each(|key| self.add("<li><code>{}</code>", &[key]));
            self.add("</ul><pre class=fix>{}</pre></div>", &[&refusal.fix]);
        }
        self.add("</article>", &[]);
    }
}

/// The page, under a `headline` that sums the report up and a line on what was `read`.
pub fn html(
    snapshot: &Snapshot,
    report: &Report,
    migration: &[Verdict],
    headline: &str,
    read: &str,
) -> String {
    let mut page = Page(HEAD.into());
    page.add(
        "<p class=faint>kedge doctor</p><h1>{}</h1><p class=faint>{}</p>",
        &[&headline, &read],
    );
    page.findings(report);
    if !report.unseen.is_empty() {
        page.add("<h2>Not seen</h2><div class=card>", &[]);
        report.unseen.iter().for_each(|it| page.add("<p><b>{}</b>: {}</p>", &[&it.what, &it.why]));
        page.add("</div>", &[]);
    }
    if !migration.is_empty() {
        page.add("<h2>Migration to Kedge</h2>", &[]);
        migration.iter().for_each(|verdict| page.verdict(verdict));
    }

    let mut marks = Marks::new();
    for (id, finding) in report.findings.iter().enumerate() {
        for Affected { object, .. } in &finding.affected {
            marks.entry(object).or_default().insert((finding.severity, id, finding.code));
        }
    }
    let trees = tree::trees(snapshot);
    if !trees.is_empty() {
        page.add("<h2>Clusters</h2>", &[]);
        trees.iter().for_each(|tree| page.tree(tree, &marks));
    }
    page.add("</main>", &[]);
    page.0
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{Refusal, Unseen, read};

    #[test]
    fn markup_is_shown_as_text_wherever_it_lands() {
        let text = || String::from("\"'><img src=x>{}");
        let cluster = json!({
            "apiVersion": "cluster.x-k8s.io/v1beta1", "kind": "Cluster",
            "metadata": {"name": text(), "namespace": text()}, "status": {"phase": text()},
        });
        let snapshot = read::files(&[("a.json".into(), cluster.to_string().into())]);
        let object = snapshot.objects.keys().next().unwrap().clone();
        let (message, fix, evidence, location) = (text(), text(), vec![text()], Some(text()));
        let affected =
            vec![Affected { object: object.clone(), message, evidence, fix, location }; 3];
        let (code, severity) = ("code", Severity::Error);
        let root = Finding { code, severity, cause: text(), follows_from: None, affected };
        let findings = vec![root.clone(), Finding { follows_from: Some(code), ..root }];
        let report = Report { findings, unseen: vec![Unseen { what: text(), why: text() }] };
        let refusal = Refusal { code, message: text(), fix: text(), objects: vec![object.clone()] };
        let verdict = Verdict { cluster: Some(object), objects: 1, refusals: vec![refusal] };

        let page = html(&snapshot, &report, &[verdict], &text(), &text());
        assert_eq!(page.matches("&#34;&#39;&#62;&#60;img src=x&#62;{}").count(), 52);
        assert_eq!(page.matches("img").count(), 52);
    }
}
