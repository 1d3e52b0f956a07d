//! Plots as SVG.

const SIDE: f64 = 360.0;
const MARGIN: f64 = 50.0;
const PANEL: f64 = 660.0;
const CELL: usize = 22;
/// Paul Tol's "bright" scheme, which is safe for colour-blind readers. After them, lines are dashed.
const COLOURS: [&str; 7] = ["#000000", "#4477aa", "#ee6677", "#228833", "#ccbb44", "#66ccee", "#aa3377"];

/// One plot.
#[derive(Clone, Debug)]
pub struct Panel {
    /// What it shows.
    pub title: String,
    /// Each curve's label and its [points](crate::Roc::curve).
    pub curves: Vec<(String, Vec<[f64; 2]>)>,
}

/// An SVG document with the panels side by side.
pub fn roc_svg(panels: &[Panel]) -> String {
    let (width, height) = (PANEL * panels.len() as f64, SIDE + 2.0 * MARGIN);
    let drawn: String =
        panels.iter().zip(0..).map(|(panel, index)| draw(panel, MARGIN + PANEL * f64::from(index))).collect();
    document(width, height, &drawn)
}

/// The lower triangle of a square of cells, some of them filled.
#[derive(Clone, Debug)]
pub struct Grid {
    /// What it shows.
    pub title: String,
    /// One for each row, and so for each column.
    pub labels: Vec<String>,
    /// The column and the row of each filled cell.
    pub filled: Vec<[usize; 2]>,
}

/// An SVG document with the grids one below another.
pub fn grid_svg(grids: &[Grid]) -> String {
    let (mut svg, mut top) = (String::new(), CELL);
    for Grid { title, labels, filled } in grids {
        svg += &format!("<text x='{CELL}' y='{top}' font-weight='bold'>{}</text>\n", escaped(title));
        for (row, label) in labels.iter().enumerate() {
            top += CELL;
            for column in 0..row {
                let (x, y, fill) = (
                    CELL * (column + 1),
                    top - 15,
                    if filled.contains(&[column, row]) { COLOURS[1] } else { "none" },
                );
                svg += &format!(
                    "<rect x='{x}' y='{y}' width='{CELL}' height='{CELL}' fill='{fill}' stroke='#bbb'/>\n"
                );
            }
            svg += &format!("<text x='{}' y='{top}'>{}</text>\n", CELL * (row + 1) + 6, escaped(label));
        }
        top += 2 * CELL;
    }
    let columns = grids.iter().map(|grid| grid.labels.len()).max().unwrap_or(0);
    document(SIDE + (CELL * (columns + 1)) as f64, top as f64, &svg)
}

fn document(width: f64, height: f64, content: &str) -> String {
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' font-family='sans-serif' font-size='12'>\n\
         <rect width='100%' height='100%' fill='white'/>\n{content}</svg>\n"
    )
}

fn draw(Panel { title, curves }: &Panel, left: f64) -> String {
    let label = |x: f64, y: f64, text: &str| {
        format!("<text x='{x}' y='{y}' text-anchor='middle'>{}</text>\n", escaped(text))
    };
    let mut svg = format!(
        "<g transform='translate({left} {MARGIN})'>\n<path d='M0 0H{SIDE}V{SIDE}H0ZM0 {SIDE}L{SIDE} 0' fill='none' stroke='#bbb'/>\n"
    );
    svg += &label(SIDE / 2.0, -16.0, title);
    svg += &label(SIDE / 2.0, SIDE + 36.0, "false positive rate");
    svg += &format!("<g transform='rotate(-90)'>{}</g>\n", label(-SIDE / 2.0, -34.0, "true positive rate"));
    for tick in [0.0, 0.5, 1.0] {
        svg += &label(SIDE * tick, SIDE + 16.0, &tick.to_string());
        svg += &label(-14.0, SIDE * (1.0 - tick) + 4.0, &tick.to_string());
    }
    for (index, (name, points)) in curves.iter().enumerate() {
        let path: String =
            points.iter().map(|[x, y]| format!("{:.1},{:.1} ", SIDE * x, SIDE * (1.0 - y))).collect();
        let (x, y, colour) = (SIDE + 14.0, 10 + 18 * index, COLOURS[index % COLOURS.len()]);
        let dashes = if index < COLOURS.len() { "none" } else { "5 3" };
        svg += &format!(
            "<path d='M{path}M{x} {y}h22' fill='none' stroke='{colour}' stroke-width='1.5' stroke-dasharray='{dashes}'/>\
             <text x='{x}' y='{y}' dx='28' dy='4'>{}</text>\n",
            escaped(name)
        );
    }
    svg + "</g>\n"
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_rises_from_the_lower_left_and_its_name_stays_text() {
        let svg = roc_svg(&[Panel {
            title: "t".into(),
            curves: vec![("<a>&".into(), vec![[0.0, 0.0], [0.5, 1.0]])],
        }]);
        assert!(svg.contains("M0.0,360.0 180.0,0.0 ") && svg.contains("&lt;a&gt;&amp;"));
    }
}
