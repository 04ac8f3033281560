"""Settings, read from the environment. Streamlit copies its top-level secrets there."""

import os
from functools import lru_cache
from pathlib import Path

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from .errors import UserError

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT / "data"


class Settings(BaseSettings):
    """Each field is the variable BALLOTCAST_<NAME>, apart from OpenAI's two. See docs/settings.md."""

    model_config = SettingsConfigDict(env_prefix="BALLOTCAST_", env_ignore_empty=True, frozen=True)

    home: Path = Path("~/.ballotcast")
    mirror: str = ""
    openai_api_key: SecretStr = Field(SecretStr(""), validation_alias="OPENAI_API_KEY")
    openai_base_url: str = Field("", validation_alias="OPENAI_BASE_URL")
    llm: str = ""
    llm_context: int | None = Field(None, ge=512)
    llm_concurrency: int = Field(8, ge=1, le=256)
    llm_timeout: float = Field(180, gt=0)
    llm_input_price: float | None = Field(None, ge=0)
    llm_output_price: float | None = Field(None, ge=0)
    visitor_calls: int = Field(20, ge=0)
    daily_calls: int = Field(500, ge=0)
    organizer_password: SecretStr = SecretStr("")
    organizer_emails: str = ""
    hosted: bool = False
    map_tiles: str = ""
    map_credit: str = ""

    def folder(self, name: str) -> Path:
        """A folder under BALLOTCAST_HOME that only its owner can open."""
        folder = self.home.expanduser() / name
        try:
            self.home.expanduser().mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            cure = "Set BALLOTCAST_HOME to a folder that you can write to."
            raise UserError(f"Cannot create {folder}: {error.strerror}. {cure}") from error
        return folder


def settings() -> Settings:
    return _parsed(tuple(os.environ.get(name) for name in _VARIABLES))


_VARIABLES = [
    str(field.validation_alias or f"BALLOTCAST_{name.upper()}") for name, field in Settings.model_fields.items()
]


@lru_cache(maxsize=1)
def _parsed(values: tuple[str | None, ...]) -> Settings:
    """Parsing takes milliseconds, and one click asks dozens of times."""
    try:
        return Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(f"BALLOTCAST_{str(problem['loc'][0]).upper()}: {problem['msg']}.") from error
