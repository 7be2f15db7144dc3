//! Who may do what in a team store. The database enforces it; this only asks.

use backsight_record::{Audience, Error, Remedy, Result, named_enum};
use serde::Serialize;
use specta::Type;
use sqlx::PgConnection;

use crate::fault::AtStore;
use crate::team::patiently;
use crate::{Backend, Store};

named_enum! {
    TeamRole {
        Writer = "writer",
        HouseReader = "house_reader",
        ClientReader = "client_reader",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Member {
    pub login: String,
    pub role: TeamRole,
    /// Those that a client reader reads.
    pub clients: Vec<String>,
    /// It set the store up, and alone gives and takes roles.
    pub is_owner: bool,
}

macro_rules! members {
    ($rest:literal) => {
        concat!("SELECT rolname::text, role, audiences, login = (SELECT nspowner FROM pg_namespace WHERE nspname = 'backsight') ", "FROM member JOIN pg_roles ON oid = login ", $rest)
    };
}

fn member((login, role, audiences, is_owner): (String, String, Vec<String>, bool)) -> Member {
    let client = |audience: &String| Some(audience.parse::<Audience>().ok()?.client()?.to_owned());
    Member {
        login,
        is_owner,
        role: role.parse().unwrap_or(TeamRole::ClientReader),
        clients: audiences.iter().filter_map(client).collect(),
    }
}

pub(crate) async fn member_of(connection: &mut PgConnection) -> sqlx::Result<Option<Member>> {
    Ok(sqlx::query_as(members!("WHERE rolname = session_user")).fetch_optional(connection).await?.map(member))
}

impl Store {
    /// This login, in a team store.
    pub fn member(&self) -> Option<&Member> {
        if let Backend::Team { member, .. } = &self.backend { Some(member) } else { None }
    }

    /// Whether it is a whole store, and this reader has all of it.
    pub fn sees_house(&self) -> bool {
        self.seal.is_none() && self.member().is_none_or(|member| member.role != TeamRole::ClientReader)
    }

    fn team_connection(&mut self) -> Result<&mut PgConnection> {
        match &mut self.backend {
            Backend::Team { connection, .. } => Ok(connection),
            Backend::File(_) => {
                Err(Error::usage("Only a team store has roles. Whoever has a file can read all of it.")
                    .remedy(Remedy::NameTeamStore))
            }
        }
    }

    /// The owner sees all of them, and anyone else only themselves.
    pub async fn members(&mut self) -> Result<Vec<Member>> {
        let query = sqlx::query_as(members!("ORDER BY rolname"));
        let rows = patiently(query.fetch_all(self.team_connection()?)).await.at(&self.path)?;
        Ok(rows.into_iter().map(member).collect())
    }

    /// Gives a login a role in place of any that it had. With none, takes it away.
    pub async fn admit(&mut self, login: &str, role: Option<TeamRole>, clients: &[Audience]) -> Result<()> {
        let audiences: Vec<String> = clients.iter().map(Audience::to_string).collect();
        let query = sqlx::query("SELECT admit($1, $2, $3)").bind(login).bind(role.map(TeamRole::name)).bind(audiences);
        patiently(query.execute(self.team_connection()?)).await.at(&self.path)?;
        self.commit().await
    }
}
