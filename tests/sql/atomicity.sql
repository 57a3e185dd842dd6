-- A failure on a load's last statements leaves nothing behind.
CREATE TABLE dbo.Src (Id int, Name nvarchar(20), City nvarchar(20));
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, Id int NOT NULL, Name nvarchar(20),
    City nvarchar(20) CONSTRAINT NoAtlantis CHECK (City <> N'Atlantis'), ValidFrom date NOT NULL, ValidTo date);
CREATE TABLE dbo.Audit (Run nvarchar(20) NOT NULL, RowsRead int, Inserted int, Updated int, Total int, Note nvarchar(100));
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type1 = 'Name', @Type2 = 'City', @ValidFrom = 'ValidFrom',
    @ValidTo = 'ValidTo',
    @AfterLoad = 'INSERT INTO dbo.Audit VALUES (@RunID, @RowsRead, @RowsInserted, @RowsUpdated, @MemberRows, @Message)';
INSERT INTO dbo.Src VALUES (1, N'a', N'Oslo'), (2, N'b', N'Bern');
EXEC scd.LoadShop @AsOf = '2026-01-01', @RunID = 'first', @Output = 'NONE';
UPDATE dbo.Src SET Name = N'renamed', City = N'Atlantis' WHERE Id = 2;
GO
EXEC scd.LoadShop @AsOf = '2026-01-02', @RunID = 'second';
--! NoAtlantis
--! Nothing was written
GO
UPDATE dbo.Src SET City = N'Riga' WHERE Id = 2;
EXEC scd.LoadShop @AsOf = '2026-01-02';
--! @AfterLoad failed
GO
SELECT Name, City, ValidTo FROM dbo.Dim ORDER BY SK;
SELECT COUNT(*) AS loads FROM scd.Loads;
SELECT COUNT(*) AS images FROM scd.Journal_Shop;
SELECT @@TRANCOUNT AS depth;
--> Name|City|ValidTo
--> a|Oslo|NULL
--> b|Bern|NULL
--> loads
--> 1
--> images
--> 2
--> depth
--> 0
GO
-- A refused load leaves the caller's transaction and its work as they were.
BEGIN TRANSACTION;
INSERT INTO dbo.Src VALUES (2, N'other', N'Rome');
GO
EXEC scd.LoadShop @AsOf = '2026-01-02', @RunID = 'third';
--! duplicate
GO
DELETE FROM dbo.Src WHERE City = N'Riga';
DECLARE @versions int, @rows bigint;
EXEC scd.LoadShop @AsOf = '2026-01-02', @RunID = 'fourth', @Output = 'NONE', @NewVersions = @versions OUTPUT, @MemberRows = @rows OUT;
SELECT @versions AS versions, @rows AS total, @@TRANCOUNT AS depth;
COMMIT;
--> versions|total|depth
--> 1|3|1
GO
SELECT Run, RowsRead, Inserted, Updated, Total, Note FROM dbo.Audit ORDER BY Run;
--> Run|RowsRead|Inserted|Updated|Total|Note
--> first|2|2|0|2|new members 2, new versions 0, expired 0, type 1 updates 0
--> fourth|2|1|2|3|new members 0, new versions 1, expired 1, type 1 updates 1
