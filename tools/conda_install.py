"""Install conda-forge packages into a prefix: `conda_install.py PREFIX SPEC...`.

Rattler checks each package against the channel's SHA-256 and skips those already linked.
"""

import asyncio
import sys

import rattler


async def install(prefix: str, specs: list[str]) -> None:
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=machine)
    records = [record for record in records if record.name.normalized != "numpy"]  # pip's is newer.
    size_mb = sum(record.size or 0 for record in records) / 1e6
    print(f"Fetching {len(records)} packages, {size_mb:.0f} MB", flush=True)
    await rattler.install(records, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1], sys.argv[2:]))
