-- A feed with a current table after two loads and a failure, as format 2 stored it.
CREATE SCHEMA scd
GO
CREATE TABLE dbo.Src (Id int, City nvarchar(20), Phone varchar(9), Note varchar(9), At date);
CREATE TABLE dbo.Dim (SK int, Id int, City nvarchar(20), Phone varchar(9), Note varchar(9), Starts date, Ends date);
CREATE TABLE dbo.Now (Id int, SK int, City nvarchar(20));
CREATE TABLE scd.Format (Version int NOT NULL);
CREATE TABLE scd.Dimensions (LowerName nvarchar(128) NOT NULL, DimensionId int NOT NULL, Name nvarchar(128) NOT NULL,
    Revision int NOT NULL, Definition nvarchar(max) NOT NULL, AwaitedColumns nvarchar(max) NOT NULL, AwaitedSince int
    NOT NULL, Layout nvarchar(128) NOT NULL, TargetName nvarchar(400));
CREATE TABLE scd.Loads (DimensionId int NOT NULL, LoadId int NOT NULL, Kind nvarchar(128) NOT NULL, Revision int NOT
    NULL, LoadTime datetime2(7) NOT NULL, RanAt datetime2(7) NOT NULL, LoginName nvarchar(128), RunID nvarchar(400),
    TaskID nvarchar(400), NewMembers bigint NOT NULL, NewVersions bigint NOT NULL, ExpiredVersions bigint NOT NULL,
    Type1Updates bigint NOT NULL, MemberRows bigint, CurrentRows bigint, Changed bit NOT NULL, KeysAbove bigint,
    LastKey bigint, JournalLayout nvarchar(128), Watermark nvarchar(400), Backfilled nvarchar(max), Milliseconds
    bigint NOT NULL, Steps nvarchar(400) NOT NULL, UndoneAt datetime2(7), UndoneBy nvarchar(128), LastDurableKey
    bigint, JournalExtras nvarchar(max), MemoryLayout nvarchar(128), FoundEmptied bit, FormatVersion int, RejectedRows
    bigint, Restates bit, AdoptedUntil datetime2(7));
CREATE TABLE scd.Facts (DimensionId int NOT NULL, FactTable nvarchar(400) NOT NULL, FactKey nvarchar(128) NOT NULL,
    FactDurableKey nvarchar(128), FactBusinessKey nvarchar(max), FactTime nvarchar(max));
CREATE TABLE scd.Revisions (DimensionId int NOT NULL, Revision int NOT NULL, Definition nvarchar(max) NOT NULL,
    DefinedAt datetime2(7), LoginName nvarchar(128));
CREATE TABLE scd.Rejects (DimensionId int NOT NULL, LoadId int NOT NULL, Place int NOT NULL, RejectedAt datetime2(7)
    NOT NULL, Member nvarchar(max), ColumnName nvarchar(128), SourceValue nvarchar(max), Reason nvarchar(max) NOT
    NULL);
CREATE TABLE scd.Failures (DimensionId int NOT NULL, ProcedureName nvarchar(128) NOT NULL, FailedAt datetime2(7) NOT
    NULL, LoginName nvarchar(128), RunID nvarchar(400), TaskID nvarchar(400), ErrorText nvarchar(max), QuotesWarehouse
    bit NOT NULL);
CREATE TABLE scd.Journal_Shop (scd_load int, scd_image int, scd_key bigint, scd_end datetime2(7), id_b641621f bigint,
    city_f210a382 nvarchar(4000), phone_54f29515 nvarchar(4000), note_94284883 nvarchar(4000), starts_7074af68 date,
    ends_5c67955d date, sk_579dc23e bigint);
CREATE TABLE scd.Memory_Shop (scd_load int, scd_kind int, scd_time datetime2(7), k1 int, city_f210a382 nvarchar(4000),
    phone_54f29515 nvarchar(4000), note_94284883 nvarchar(4000));
GO
INSERT INTO dbo.Src VALUES (1, 'Bern', 'new', 'moved', '2026-01-09');
INSERT INTO dbo.Dim VALUES (1, 1, 'Oslo', 'new', 'first', '2026-01-01', '2026-01-09');
INSERT INTO dbo.Dim VALUES (2, 1, 'Bern', 'new', 'moved', '2026-01-09', NULL);
INSERT INTO dbo.Now VALUES (1, 2, 'Bern');
INSERT INTO scd.Format VALUES (2);
INSERT INTO scd.Dimensions VALUES ('shop', 1, 'Shop', 1, '@BusinessKey = N''Id'', @ChangeTime = N''At'', @Clock = N''LOCAL'', @CurrentTable = N''[dbo].[Now]'', @Deletes = N''IGNORE'', @EndDate = N''EXCLUSIVE'', @FlagValues = N''1, 0'', @Grain = N''COLUMN'', @JournalLoads = N''10'', @LagDays = N''0'', @MaxDeletePercent = N''50'', @MaxRejects = N''0'', @Noun = N''member'', @RetentionDays = N''36500'', @RowFilters = N''REFUSE'', @SchemaChanges = N''KEEP'', @Source = N''[dbo].[Src]'', @SourceKind = N''FEED'', @SurrogateKey = N''SK'', @Target = N''[dbo].[Dim]'', @Type0Changes = N''IGNORE'', @Type1 = N''Phone'', @Type2 = N''City'', @Untracked = N''Note'', @ValidFrom = N''Starts'', @ValidTo = N''Ends''', '', 0, '2 d989adec bfe64bfa 05560ab2', '[dbo].[Dim]');
INSERT INTO scd.Loads VALUES (1, 1, 'load', 1, '2027-01-04 15:21:28.647230', '2027-01-04 15:21:28.647230', 'scd', NULL, NULL, 1, 0, 0, 0, 1, 1, 1, 0, 1, 'a89b545b', NULL, NULL, 11, 'lock 2, prepare 2, capture 1, plan 2, count 0, apply 3, record 1', NULL, NULL, NULL, '[756e1ac8.id_b641621f], [756e1ac8.sk_579dc23e], [756e1ac8.city_f210a382]', '737e306191304a48811c9dc5811c9dc5b68aa401', 0, 2, 0, 0, NULL);
INSERT INTO scd.Loads VALUES (1, 2, 'load', 1, '2027-01-04 15:21:28.670618', '2027-01-04 15:21:28.670618', 'scd', NULL, NULL, 0, 1, 1, 1, 2, 1, 1, 1, 2, 'a89b545b', NULL, NULL, 17, 'lock 2, prepare 2, capture 1, plan 5, count 0, apply 6, record 2', NULL, NULL, NULL, '[756e1ac8.id_b641621f], [756e1ac8.sk_579dc23e], [756e1ac8.city_f210a382]', '737e306191304a48811c9dc5811c9dc5b68aa401', 0, 2, 1, 0, NULL);
INSERT INTO scd.Revisions VALUES (1, 1, '@BusinessKey = N''Id'', @ChangeTime = N''At'', @Clock = N''LOCAL'', @CurrentTable = N''[dbo].[Now]'', @Deletes = N''IGNORE'', @EndDate = N''EXCLUSIVE'', @FlagValues = N''1, 0'', @Grain = N''COLUMN'', @JournalLoads = N''10'', @LagDays = N''0'', @MaxDeletePercent = N''50'', @MaxRejects = N''0'', @Noun = N''member'', @RetentionDays = N''36500'', @RowFilters = N''REFUSE'', @SchemaChanges = N''KEEP'', @Source = N''[dbo].[Src]'', @SourceKind = N''FEED'', @SurrogateKey = N''SK'', @Target = N''[dbo].[Dim]'', @Type0Changes = N''IGNORE'', @Type1 = N''Phone'', @Type2 = N''City'', @Untracked = N''Note'', @ValidFrom = N''Starts'', @ValidTo = N''Ends''', '2027-01-04 15:21:28.628414', 'scd');
INSERT INTO scd.Rejects VALUES (1, 2, 1, '2027-01-04 15:21:28.684915', 'Id = 2', NULL, NULL, 'The change time is NULL for this member. Every event needs one.');
INSERT INTO scd.Failures VALUES (1, 'scd.LoadDimension', '2027-01-04 15:21:28.667789', 'scd', 'night-2', NULL, 'Bad rows: 1, and @MaxRejects allows 0.
The change time is NULL for Id = 2. Every event needs one. Members: 1.', 0);
INSERT INTO scd.Journal_Shop VALUES (1, 2, 1, NULL, 1, 'Oslo', 'old', 'first', '2026-01-01', NULL, NULL);
INSERT INTO scd.Journal_Shop VALUES (1, 7, NULL, NULL, 1, 'Oslo', NULL, NULL, NULL, NULL, 1);
INSERT INTO scd.Journal_Shop VALUES (2, 1, 1, NULL, 1, 'Oslo', 'old', 'first', '2026-01-01', NULL, NULL);
INSERT INTO scd.Journal_Shop VALUES (2, 5, NULL, NULL, 1, 'Oslo', NULL, NULL, NULL, NULL, 1);
INSERT INTO scd.Journal_Shop VALUES (2, 2, 1, NULL, 1, 'Oslo', 'new', 'first', '2026-01-01', '2026-01-09', NULL);
INSERT INTO scd.Journal_Shop VALUES (2, 2, 2, NULL, 1, 'Bern', 'new', 'moved', '2026-01-09', NULL, NULL);
INSERT INTO scd.Journal_Shop VALUES (2, 6, NULL, NULL, 1, 'Bern', NULL, NULL, NULL, NULL, 2);
INSERT INTO scd.Memory_Shop VALUES (1, 0, '2026-01-01 00:00:00', 1, 'Oslo', 'old', 'first');
INSERT INTO scd.Memory_Shop VALUES (1, 0, '2026-01-05 00:00:00', 1, 'Oslo', 'old', 'again');
INSERT INTO scd.Memory_Shop VALUES (2, 0, '2026-01-09 00:00:00', 1, 'Bern', 'new', 'moved');
GO
CREATE VIEW scd.LoadsView AS SELECT * FROM scd.Loads
GO
CREATE VIEW scd.FactsView AS SELECT * FROM scd.Facts
GO
CREATE VIEW scd.RejectsView AS SELECT * FROM scd.Rejects
GO
CREATE VIEW scd.FailuresView AS SELECT * FROM scd.Failures
GO
CREATE VIEW scd.JournalView_Shop AS SELECT * FROM scd.Journal_Shop
GO
CREATE VIEW scd.MemoryView_Shop AS SELECT * FROM scd.Memory_Shop
