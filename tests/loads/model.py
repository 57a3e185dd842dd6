"""What a dimension must hold, worked out from the manual's rules with no thought for speed.

Time is counted in ticks of the validity columns. City and Tier are Type 2, Phone is Type 1, Mood is overwritten on the
current version only, Born is Type 0, and Note is untracked.
"""

import copy
import dataclasses
import itertools

TYPE2 = ("City", "Tier")


@dataclasses.dataclass
class Version:
    start: int
    end: int | None
    values: dict
    tombstone: bool = False

    def covers(self, tick):
        return self.start <= tick and (self.end is None or tick < self.end)

    def is_like(self, values):
        return all(self.values[column] == values[column] for column in TYPE2)


class Model:
    def __init__(self, deletes, first_start, shortest_span, sparse=()):
        self.sparse = sparse  # the columns in which NULL means unchanged
        self.shortest_span = shortest_span  # in ticks: an inclusive end cannot lie before its start
        self.deletes = deletes
        self.first_start = first_start
        self.members = {}
        self.events = {}  # of a feed: by member, then by (tick, place within it, sequence); None is a delete

    def copy(self):
        return copy.deepcopy(self)

    def begin(self, versions, tick, values, tombstone=False):
        if versions and versions[-1].end is None:
            versions[-1].end = tick
        versions.append(Version(tick, None, dict(values), tombstone))

    def delete(self, versions, tick):
        if self.deletes == "IGNORE" or not versions or versions[-1].end is not None or versions[-1].tombstone:
            return
        if self.deletes == "TOMBSTONE":
            self.begin(versions, tick, versions[-1].values, tombstone=True)
        else:
            versions[-1].end = tick

    def cancel(self, versions):
        """The last version has not begun. No row is removed, so it becomes the tombstone or lasts no time."""
        if self.deletes == "TOMBSTONE":
            versions[-1].values, versions[-1].tombstone = dict(versions[-2].values), True
        elif self.deletes == "CLOSE":
            versions[-1].end = versions[-1].start + self.shortest_span

    def observe(self, versions, tick, values):
        last = versions[-1] if versions else None
        if last and last.end is None and not last.tombstone and last.is_like(values):
            last.values["Mood"] = values["Mood"]
        else:
            self.begin(versions, tick, values)

    def filled(self, values, before):
        return {**values, **{column: before[column] for column in self.sparse if before and values[column] is None}}

    def load_snapshot(self, tick, rows, is_in_scope=lambda member: True):
        """Any number of loads may share a tick."""
        for member, versions in self.members.items():
            if not is_in_scope(member):
                continue
            if member not in rows and versions[-1].end is None and versions[-1].start > tick:
                self.cancel(versions)
            elif member not in rows:
                self.delete(versions, max(tick, versions[-1].start + 1))
        for member, values in rows.items():
            versions = self.members.setdefault(member, [])
            values = self.filled(values, versions[-1].values if versions else None)
            born = (versions[0].values if versions else values)["Born"]
            if versions and versions[-1].end == tick + 1:
                versions[-1].end = None
            last = versions[-1] if versions else None
            if last and last.end is None and last.start >= tick and (last.tombstone or not last.is_like(values)):
                for version in versions:
                    if version.start >= tick:
                        version.values, version.tombstone = dict(values), False
            else:
                self.observe(versions, tick, values)
            for version in versions:
                version.values.update(Phone=values["Phone"], Born=born)

    def load_feed(self, events):
        for (member, time), values in events.items():
            if values or self.deletes != "IGNORE":
                self.events.setdefault(member, {})[time] = values
        self.members = {member: self.replay(self.settled(known)) for member, known in self.events.items()}

    def load_history(self, events):
        for (member, _), values in events.items():
            if values or self.deletes != "IGNORE":
                self.events[member] = {}
        self.load_feed(events)

    def settled(self, known):
        """The last event of each time, complete, and a delete for each end that no event follows."""
        last, before = {}, None
        for (*time, _), values in sorted(known.items()):
            last[tuple(time)] = values and self.filled(values, before)
            before = last[tuple(time)] or before
        for time, values in list(last.items()):
            end = values and values.get("Until")
            if end and self.deletes != "IGNORE" and not any(time < other <= end for other in last):
                last[end] = None
        return sorted(last.items())

    def replay(self, events):
        versions = []
        state_at, delete_at = {}, set()
        for tick, in_tick in itertools.groupby(events, lambda event: event[0][0]):
            values = [event[1] for event in in_tick]
            if any(values):
                state_at[tick] = [each for each in values if each][-1]
            if not values[-1]:
                delete_at.add(tick + any(values))
        for tick in sorted(delete_at | set(state_at)):
            if tick in state_at:
                self.observe(versions, tick, state_at[tick])
            else:
                self.delete(versions, tick)
        states = [values for _, values in events if values]
        for version in versions:
            version.values.update(Phone=states[-1]["Phone"], Born=states[0]["Born"])
        return versions

    def backfill_tier(self, member, since, tier):
        """The member's Tier is NULL until `since`, and `tier` from then on."""
        filled = []
        for version in self.members[member]:
            starts = self.first_start if not filled and self.first_start is not None else version.start
            if version.tombstone:
                version.values["Tier"] = filled[-1].values["Tier"]
            elif starts < since and (version.end is None or since < version.end):
                filled.append(Version(version.start, since, {**version.values, "Tier": None}))
                version.start, version.values["Tier"] = since, tier
            else:
                version.values["Tier"] = tier if starts >= since else None
            filled.append(version)
        self.members[member] = filled

    def rows(self):
        """Each version as (member, start, end, columns)."""
        for member, versions in sorted(self.members.items()):
            for place, version in enumerate(versions):
                cities = [each.values["City"] for each in versions[:place]]
                others = [city for city in cities if city != version.values["City"]]
                live = [each for each in versions if not each.tombstone]
                derived = {
                    "OldCity": others[-1] if others else None,
                    "CityNow": live[-1].values["City"],
                    "Number": place + 1,
                    "Gone": version.tombstone,
                    "Latest": version.end is None,
                }
                start = self.first_start if place == 0 and self.first_start is not None else version.start
                yield member, start, version.end, {**version.values, **derived}
