use backsight_record::named_enum;
use plotters::style::RGBColor;

named_enum! {
    Theme {
        Light = "light",
        Dark = "dark",
    }
}

/// Blue against amber, which every common colour blindness tells apart. The window's stylesheet has the same values.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Palette {
    pub text: RGBColor,
    pub muted: RGBColor,
    pub grid: RGBColor,
    pub card: RGBColor,
    pub blue: RGBColor,
    pub soft_blue: RGBColor,
    pub band: RGBColor,
    pub amber: RGBColor,
    /// For several lines on one chart. Each is also named at its end, so none is told by colour alone.
    pub series: [RGBColor; 8],
    /// For rates of 0, 50, 75 and 100%. The weak end is the loud one.
    heat: [RGBColor; 4],
}

const fn rgb(hex: u32) -> RGBColor {
    RGBColor((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

impl Theme {
    pub(crate) fn palette(self) -> Palette {
        match self {
            Self::Light => Palette {
                text: rgb(0x1b1f27),
                muted: rgb(0x626b7a),
                grid: rgb(0xe6e8ec),
                card: rgb(0xffffff),
                blue: rgb(0x2456c4),
                soft_blue: rgb(0x9db4e8),
                band: rgb(0xdde6f9),
                amber: rgb(0xb86200),
                series: [0x2456c4, 0xb86200, 0x007a5e, 0xa8327f, 0x1b1f27, 0x0081a8, 0x7a6a00, 0x6b4bc4].map(rgb),
                heat: [0xe08a2e, 0xf7d9ab, 0xeff1f5, 0xc3d3f5].map(rgb),
            },
            Self::Dark => Palette {
                text: rgb(0xe6e9ef),
                muted: rgb(0x98a1b0),
                grid: rgb(0x2b313c),
                card: rgb(0x191d24),
                blue: rgb(0x7aa5ff),
                soft_blue: rgb(0x3d5a99),
                band: rgb(0x25324d),
                amber: rgb(0xf0a33f),
                series: [0x7aa5ff, 0xf0a33f, 0x4cc9a4, 0xe88ac4, 0xe6e9ef, 0x5cc8ea, 0xd6c659, 0xb39dff].map(rgb),
                heat: [0xa05708, 0x5c4222, 0x2a2f39, 0x2a4173].map(rgb),
            },
        }
    }
}

impl Palette {
    pub fn heat(&self, rate: f64) -> RGBColor {
        let stops = [0.0, 0.5, 0.75, 1.0];
        let above = stops[1..3].iter().filter(|&&stop| rate > stop).count() + 1;
        let share = ((rate - stops[above - 1]) / (stops[above] - stops[above - 1])).clamp(0.0, 1.0);
        let (from, to) = (self.heat[above - 1], self.heat[above]);
        let mix = |from: u8, to: u8| (f64::from(from) + (f64::from(to) - f64::from(from)) * share).round() as u8;
        RGBColor(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2))
    }
}
