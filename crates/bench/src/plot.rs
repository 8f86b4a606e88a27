//! The plot, as SVG: memory and CPU by size of fleet, and the largest fleet's reads over time.

use crate::recording::{Recording, Rest};
use crate::rows::{cpu, memory, reads};

const INK: &str = "#1f2933";
const GRID: &str = "#e1e5ea";
const BAR: &str = "#2f6fb3";
const START_UP: &str = "#8fb4dc";
const LIMIT: &str = "#b3402f";

/// A chart's area, and the value at its top.
struct Panel {
    left: f64,
    top: f64,
    width: f64,
    most: f64,
    svg: Vec<String>,
}

const HEIGHT: f64 = 170.0;

/// `rested` is in order of size.
pub fn draw(rested: &[(&Recording, &Rest)]) -> Option<String> {
    let (largest, rest) = rested.last()?;
    let of = |pick: fn(&Rest) -> f64| {
        Vec::from_iter(rested.iter().map(|it| (it.0.clusters, pick(it.1))))
    };
    let panels = [
        by_size(60.0, "Memory at rest, MiB", &of(|it| it.memory), memory::TARGET),
        by_size(470.0, "CPU at rest, % of a core", &of(|it| it.cpu), cpu::TARGET),
        over_time(largest, rest),
    ];
    Some(format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='820' height='530' viewBox='0 0 820 530' \
         font-family='sans-serif' font-size='13'>\n<rect width='820' height='530' fill='white'/>\n\
         {}\n</svg>\n",
        panels.map(|it| it.svg.join("\n")).join("\n")
    ))
}

fn by_size(left: f64, title: &str, values: &[(usize, f64)], target: f64) -> Panel {
    let highest = values.iter().map(|it| it.1).fold(target, f64::max);
    let mut panel = Panel::new((left, 45.0), 320.0, title, highest);
    panel.limit(target, "target");
    let pitch = panel.width / values.len() as f64;
    for (place, (clusters, value)) in values.iter().enumerate() {
        let middle = left + pitch * (place as f64 + 0.5);
        panel.bar(middle - 30.0, 60.0, *value, BAR);
        let digits = if *value < 10.0 { 2 } else { 0 };
        panel.text(middle, panel.y(*value) - 5.0, "middle", INK, &format!("{value:.digits$}"));
        panel.text(middle, panel.y(0.0) + 18.0, "middle", INK, &format!("{clusters} clusters"));
    }
    panel
}

fn over_time(recording: &Recording, rest: &Rest) -> Panel {
    let times = reads::times(recording, recording.started..rest.time.end);
    let [resting, length] = [rest.time.start, rest.time.end].map(|it| recording.seconds_to(it));
    let mut counts = vec![0.0; (length / reads::WINDOW) as usize + 1];
    times.iter().for_each(|time| counts[(time / reads::WINDOW) as usize] += 1.0);
    // The last window is not a whole one.
    counts.pop();

    let limit = reads::BURST * reads::mean_per_window(recording, rest);
    let title = format!("AWS reads in each 10 s, at {} clusters", recording.clusters);
    let highest = counts.iter().copied().fold(limit, f64::max);
    let mut panel = Panel::new((60.0, 305.0), 730.0, &title, highest);
    let (left, pitch) = (panel.left, panel.width / counts.len() as f64);
    for (place, count) in counts.iter().enumerate() {
        let colour = if (place as f64) * reads::WINDOW < resting { START_UP } else { BAR };
        panel.bar(left + pitch * place as f64, pitch * 0.85, *count, colour);
    }
    panel.limit(limit, &format!("{} times the mean at rest", reads::BURST));
    for minute in 0..=(length / 60.0) as usize {
        let x = left + pitch * minute as f64 * 60.0 / reads::WINDOW;
        panel.text(x, panel.y(0.0) + 18.0, "middle", INK, &minute.to_string());
    }
    let caption = "minutes since the restart; the darker bars are the interval at rest";
    panel.text(left + panel.width / 2.0, panel.y(0.0) + 40.0, "middle", INK, caption);
    panel
}

impl Panel {
    /// With a grid of round values from zero to past `highest`.
    fn new((left, top): (f64, f64), width: f64, title: &str, highest: f64) -> Self {
        let highest = highest.max(1.0) * 1.1;
        let decade = 10f64.powf((highest / 5.0).log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|it| it * decade);
        let step = steps.into_iter().find(|it| highest / it <= 5.0).unwrap_or(10.0 * decade);
        let lines = (highest / step).ceil();
        let mut panel = Self { left, top, width, most: lines * step, svg: Vec::new() };
        let (x, y) = (left - 40.0, top - 18.0);
        let style = format!("font-size='15' font-weight='bold' fill='{INK}'");
        panel.svg.push(format!("<text x='{x}' y='{y}' {style}>{title}</text>"));
        for value in (0..=lines as usize).map(|line| line as f64 * step) {
            let digits = usize::from(step < 1.0);
            panel.line(value, &format!("stroke='{GRID}'"));
            panel.text(left - 8.0, panel.y(value) + 4.0, "end", INK, &format!("{value:.digits$}"));
        }
        panel
    }

    fn y(&self, value: f64) -> f64 {
        self.top + HEIGHT * (1.0 - value / self.most)
    }

    fn line(&mut self, value: f64, style: &str) {
        let (left, right, y) = (self.left, self.left + self.width, self.y(value));
        self.svg.push(format!("<path d='M{left} {y:.1}H{right}' {style}/>"));
    }

    fn limit(&mut self, value: f64, label: &str) {
        self.line(value, &format!("stroke='{LIMIT}' stroke-dasharray='6 4'"));
        self.text(self.left + self.width, self.y(value) - 5.0, "end", LIMIT, label);
    }

    fn bar(&mut self, x: f64, width: f64, value: f64, colour: &str) {
        let (y, height) = (self.y(value), self.y(0.0) - self.y(value));
        let size = format!("width='{width:.1}' height='{height:.1}'");
        self.svg.push(format!("<rect x='{x:.1}' y='{y:.1}' {size} fill='{colour}'/>"));
    }

    fn text(&mut self, x: f64, y: f64, anchor: &str, colour: &str, words: &str) {
        let style = format!("text-anchor='{anchor}' fill='{colour}'");
        self.svg.push(format!("<text x='{x:.1}' y='{y:.1}' {style}>{words}</text>"));
    }
}
