//! Setting up a team store, and saying who may use it.

use backsight_record::words::listed;
use backsight_record::{Audience, Error, Remedy, Result, Scope};
use backsight_store::{FORMAT_VERSION, Member, TeamRole};

use crate::Backsight;
use crate::sharing::clients::client_of;
use crate::store::access::{IfAbsent, block_on};

impl Backsight {
    /// Makes the tables in an empty database, or brings them to this format version. The login becomes the owner.
    pub fn set_up_team(&self) -> Result<String> {
        self.check_whole()?;
        let team = self
            .team
            .as_ref()
            .ok_or_else(|| Error::usage("Only a team store needs setting up.").remedy(Remedy::NameTeamStore))?;
        let path = self.path.display();
        Ok(match block_on(team.set_up())? {
            0 => format!("Set up {path}. This login owns it, and is its first writer."),
            FORMAT_VERSION => format!("{path} is already set up."),
            _ => format!("Upgraded {path} to format version {FORMAT_VERSION}. Earlier releases no longer open it."),
        })
    }

    pub fn members(&self) -> Result<Vec<Member>> {
        self.check_whole()?;
        self.with_store(IfAbsent::Fail, async |store| store.members().await)
    }

    /// In place of any role that the login had. Only a client reader names clients.
    pub fn grant(&self, login: &str, role: TeamRole, clients: &[String]) -> Result<String> {
        self.check_writable()?;
        if clients.is_empty() == (role == TeamRole::ClientReader) {
            return Err(Error::usage("A client reader needs its clients, and no other role takes any.")
                .remedy(Remedy::NameClients));
        }
        self.with_store(IfAbsent::Fail, async |store| {
            let mut audiences = Vec::new();
            for client in clients {
                let heads = store.heads(&Scope::Client(client.clone())).await?;
                audiences.push(Audience::Client(client_of(&heads, client)?.into()));
            }
            store.admit(login, Some(role), &audiences).await
        })?;
        Ok(format!(
            "{login} is now a {}{}.",
            role.name().replace('_', " "),
            listed(clients).map(|clients| format!(" of {clients}")).unwrap_or_default()
        ))
    }

    /// It works on a store that is yet to be upgraded too, since shutting somebody out cannot wait.
    pub fn revoke(&self, login: &str) -> Result<String> {
        self.check_whole()?;
        self.with_store(IfAbsent::Fail, async |store| {
            store.check_writer()?;
            store.admit(login, None, &[]).await
        })?;
        Ok(format!("{login} now has no role, and reads nothing."))
    }
}
