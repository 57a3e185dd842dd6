"""A load trusts nothing that it saw before: it finds whatever was done to the tables behind its back."""

LOAD = "EXEC scd.LoadShop"


def test_edits_truncation_restores_alterations_and_a_second_gateway(client, start_gateway, warehouse):
    client.run("""
        CREATE TABLE dbo.Src (Id int, Given nvarchar(20), Family nvarchar(20), City nvarchar(30));
        CREATE TABLE dbo.Dim (SK int, Id int, Given nvarchar(20), Whole nvarchar(41), City nvarchar(5),
            Starts datetime2(6), Ends datetime2(6));
        INSERT INTO dbo.Src VALUES (1, N'Ana', N'Berg', N'Oslo'), (2, N'Bo', N'Lind', N'Bergen'), (3, N'Eli',
            N'Roy', N'Riga')""")
    client.run("""EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type1 = 'Given, Whole', @Type2 = 'City',
        @Map = 'Whole = CONCAT(Given, '' '', Family), City = LEFT(City, 5)', @ValidFrom = 'Starts',
            @ValidTo = 'Ends'""")

    def load_after(change, by=client):
        by.run(change)
        return by.rows(LOAD)[0]

    assert load_after("SELECT 1") == (3, 0, 0, 0, 3, 3)
    assert load_after("SELECT * INTO dbo.Saved FROM dbo.Dim") == (0, 0, 0, 0, 3, 3)
    assert load_after("UPDATE dbo.Dim SET Whole = N'ana berg' WHERE Id = 1") == (0, 0, 0, 1, 3, 3)
    assert load_after("UPDATE dbo.Dim SET City = N'Berg' WHERE Id = 2") == (0, 1, 1, 0, 4, 3)
    assert load_after("UPDATE dbo.Dim SET Given = N'x' WHERE Ends IS NOT NULL") == (0, 0, 0, 1, 4, 3)
    assert load_after("DELETE FROM dbo.Dim WHERE Id = 3") == (1, 0, 0, 0, 4, 3)
    with start_gateway().connect() as second:
        assert load_after("UPDATE dbo.Src SET City = N'Rome' WHERE Id = 1", second) == (0, 1, 1, 0, 5, 3)
    assert load_after("UPDATE dbo.Src SET City = N'Oslo' WHERE Id = 1") == (0, 1, 1, 0, 6, 3)
    assert load_after("TRUNCATE TABLE dbo.Dim") == (3, 0, 0, 0, 3, 3)
    restore = "DELETE FROM dbo.Dim; INSERT INTO dbo.Dim SELECT * FROM dbo.Saved WHERE Id < 3"
    assert load_after(restore) == (1, 0, 0, 0, 3, 3)

    # Rebuilt with other types, so that the journal and the memory must follow.
    client.run("DROP TABLE dbo.Dim")
    client.run(
        """CREATE TABLE dbo.Dim (SK bigint, Id bigint, Given nvarchar(max), Whole nvarchar(99), City nvarchar(30),
            Starts datetime2(6), Ends datetime2(6), Extra int)"""
    )
    client.run("INSERT INTO dbo.Dim SELECT *, NULL FROM dbo.Saved; UPDATE dbo.Dim SET City = N'Bergen' WHERE Id = 2")
    assert load_after("UPDATE dbo.Src SET Given = N'Anna' WHERE Id = 1") == (0, 1, 1, 1, 4, 3)
    assert client.rows("EXEC scd.UndoLoad 'Shop'")[0][3:] == (1, 2)
