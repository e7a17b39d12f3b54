# SPDX-License-Identifier: Apache-2.0
"""`home_assistant_core.py FOLDER PORT`: Home Assistant with its MQTT integration, and no more.

Run by its own Python. It prints each change of an entity as a line of JSON.
"""

import asyncio
import json
import logging
import sys
from pathlib import Path

from homeassistant import bootstrap, config_entries, core, loader
from homeassistant.core_config import async_process_ha_core_config
from homeassistant.helpers import entity_registry


async def main(folder, port):
    Path(folder, "configuration.yaml").touch()
    hass = core.HomeAssistant(folder)
    loader.async_setup(hass)
    hass.config.skip_pip = True
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    await async_process_ha_core_config(hass, {})
    # MQTT wants them only for uploads of certificates.
    hass.config.components.update(("http", "file_upload"))
    entries = {}

    @core.callback
    def report(event):
        name, state = event.data["entity_id"], event.data["new_state"]
        entry = entries[name] = entity_registry.async_get(hass).async_get(name) or entries[name]
        change = {"id": entry.unique_id, "category": entry.entity_category}
        change |= {"state": state.state, **state.attributes} if state else {"state": None}
        print(json.dumps(change, default=str), flush=True)

    hass.bus.async_listen("state_changed", report)
    await hass.async_start()
    flow = await hass.config_entries.flow.async_init("mqtt", context={"source": "user"})
    answers = {"broker": "127.0.0.1", "port": int(port)}
    done = await hass.config_entries.flow.async_configure(flow["flow_id"], answers)
    assert done["result"].state is config_entries.ConfigEntryState.LOADED, done
    await asyncio.Event().wait()


if __name__ == "__main__":
    logging.basicConfig(level=logging.WARNING)
    asyncio.run(main(*sys.argv[1:]))
