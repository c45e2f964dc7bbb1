"""Routes for members, Cypher and what the service offers."""

from dataclasses import asdict

from fastapi import APIRouter, Response

from pathloom.model.parameters import Parameters
from pathloom_service.api.access import Caller
from pathloom_service.auth import members
from pathloom_service.operations import queries, reference
from pathloom_service.store.records import Row

router = APIRouter(tags=["lab"])


class RoleChange(Parameters):
    role: members.Role = "member"
    """Readers read; members also submit and load; admins may change anything."""


class NewMember(RoleChange):
    name: str
    """What their jobs will be signed with."""


@router.get("/methods")
def methods() -> list[Row]:
    """Every method, with the JSON schema of its parameters."""
    return reference.methods()


@router.get("/kinds")
def kinds() -> list[Row]:
    """Every kind of job, with the JSON schema of its request."""
    return reference.kinds()


@router.get("/dataset-kinds")
def kinds_of_dataset() -> list[Row]:
    """Every kind of dataset, with the JSON schema of the options of a load."""
    return reference.kinds_of_dataset()


@router.get("/exports")
def exports() -> list[Row]:
    """Every format in which a result can be exported."""
    return reference.exports()


@router.get("/queries")
def named_queries() -> list[queries.NamedQuery]:
    """The named queries."""
    return list(queries.named_queries().values())


@router.post("/query")
def query(caller: Caller, query: queries.Query) -> Response:
    """Run read-only Cypher, or a named query. The answer has `columns` and `rows`."""
    return Response(queries.answer(caller, query), media_type="application/json")


@router.get("/me")
def me(caller: Caller) -> Row:
    """The name and role that the token stands for."""
    return asdict(caller)


@router.get("/members")
def list_members() -> list[Row]:
    """The lab's members."""
    return members.everyone()


@router.post("/members", status_code=201)
def add_member(caller: Caller, new: NewMember) -> Row:
    """Add a member, and return their token. For admins."""
    return {"name": new.name, "role": new.role, "token": members.add(caller, new.name, new.role)}


@router.patch("/members/{name}", status_code=204)
def set_role(caller: Caller, name: str, change: RoleChange) -> None:
    """Change a member's role. For admins."""
    members.set_role(caller, name, change.role)


@router.post("/members/{name}/token")
def renew_token(caller: Caller, name: str) -> Row:
    """Replace a member's token. For that member and admins."""
    return {"name": name, "token": members.renew_token(caller, name)}


@router.delete("/members/{name}/token", status_code=204)
def revoke_token(caller: Caller, name: str) -> None:
    """Revoke a member's token. For that member and admins."""
    members.revoke_token(caller, name)
