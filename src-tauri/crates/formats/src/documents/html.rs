//! Markup, built so that a record's text cannot become any.

use backsight_record::words::visible;

/// For HTML and XML alike.
pub(super) fn escaped(text: &str) -> String {
    quick_xml::escape::escape(visible(&text.replace(['\n', '\t'], " "))).into_owned()
}

#[derive(Default)]
pub(super) struct Html(pub String);

impl Html {
    /// `tag` is a name, perhaps with classes: `p.note`. It is never from a record.
    pub fn within(&mut self, tag: &str, fill: impl FnOnce(&mut Self)) {
        let (name, classes) = tag.split_once('.').unwrap_or((tag, ""));
        let classes =
            if classes.is_empty() { String::new() } else { format!(" class=\"{}\"", classes.replace('.', " ")) };
        self.0 += &format!("<{name}{classes}>");
        fill(self);
        self.0 += &format!("</{name}>\n");
    }

    pub fn text(&mut self, tag: &str, text: &str) {
        self.within(tag, |html| html.0 += &escaped(text));
    }

    /// Nothing for no items.
    pub fn list(&mut self, tag: &str, items: &[impl AsRef<str>]) {
        if !items.is_empty() {
            self.within(tag, |html| items.iter().for_each(|item| html.text("li", item.as_ref())));
        }
    }

    pub fn table<T>(
        &mut self,
        tag: &str,
        headings: &[&str],
        rows: impl IntoIterator<Item = T>,
        cells: impl Fn(&mut Self, T),
    ) {
        self.within(tag, |html| {
            html.within("thead", |html| {
                html.within("tr", |html| headings.iter().for_each(|heading| html.text("th", heading)))
            });
            html.within("tbody", |html| rows.into_iter().for_each(|row| html.within("tr", |html| cells(html, row))));
        });
    }
}
