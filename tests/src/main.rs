//! Tests of the whole product, through the real command line and the real window.
#![cfg(test)]

mod agents;
mod audiences;
mod breakdowns;
mod cases;
mod checks;
mod claims;
mod comparing;
mod demo;
mod desk;
mod edges;
mod evaluating;
mod exploring;
mod exporting;
mod findings;
#[cfg(unix)]
mod guards;
mod honesty;
mod importing;
mod integrity;
mod large;
#[cfg(unix)]
mod manual;
mod measures;
mod ordinary;
mod properties;
mod real_data;
mod real_desk;
mod regimes;
mod releasing;
mod research;
mod revisions;
mod routing;
mod settling;
mod sharing;
mod support;
mod tables_out;
#[cfg(target_os = "linux")]
mod team;
mod undoing;
mod watching;
#[cfg(target_os = "linux")]
mod window;
