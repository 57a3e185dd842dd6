"""A small dimension, with a model of what each day's load must make of it."""

import datetime

FIRST_DAY = datetime.date(2020, 1, 1)
VERSIONS = "SELECT Id, ValidFrom, ValidTo, City, Phone FROM dbo.Dim ORDER BY Id, ValidFrom"


class Shop:
    """City is Type 2 and Phone is Type 1."""

    def __init__(self, client, members=40, surrogate_key="int IDENTITY(1,1) PRIMARY KEY", definition=""):
        self.client = client
        self.day = FIRST_DAY
        self.source = {member: ("first", "first") for member in range(members)}
        self.expected = []
        client.run(f"""
            CREATE TABLE dbo.Src (Id int, City nvarchar(20), Phone nvarchar(20));
            CREATE TABLE dbo.Dim (SK {surrogate_key}, Id int NOT NULL, City nvarchar(20), Phone nvarchar(20),
                ValidFrom date NOT NULL, ValidTo date)""")
        client.run(f"""
            EXEC scd.DefineDimension @Dimension = 'Shop', @Target = 'dbo.Dim', @Source = 'dbo.Src',
                @SurrogateKey = 'SK', @BusinessKey = 'Id', @Type1 = 'Phone', @Type2 = 'City',
                @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo' {definition}""")
        self.stage()
        client.run(self.load)

    @property
    def load(self):
        return f"EXEC scd.LoadShop @AsOf = '{self.day}'"

    def versions(self):
        return self.client.rows(VERSIONS)

    def loads_that_changed_rows(self):
        return self.client.value("SELECT COUNT(*) FROM scd.Loads WHERE Changed = 1")

    def next_day(self, random):
        """Stage three moves, two new phone numbers and a new member. `before` and `expected` bracket the load."""
        self.day += datetime.timedelta(days=1)
        for member in random.sample(sorted(self.source), 3):
            self.source[member] = (str(self.day), self.source[member][1])
        for member in random.sample(sorted(self.source), 2):
            self.source[member] = (self.source[member][0], str(self.day))
        self.source[len(self.source)] = ("new", "new")
        self.stage()

    def stage(self):
        rows = ", ".join(f"({member}, '{city}', '{phone}')" for member, (city, phone) in self.source.items())
        self.client.run(f"DELETE FROM dbo.Src; INSERT INTO dbo.Src VALUES {rows}")
        self.before = self.expected
        unchanged = {member for member, _, end, city, _ in self.before if not end and city == self.source[member][0]}
        old = [
            (member, start, end or (None if member in unchanged else self.day), city, self.source[member][1])
            for member, start, end, city, _ in self.before
        ]
        new = [(member, self.day, None, *values) for member, values in self.source.items() if member not in unchanged]
        self.expected = sorted(old + new, key=lambda version: version[:2])
