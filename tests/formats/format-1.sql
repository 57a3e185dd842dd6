-- A feed after two loads, as format 1 stored it.
CREATE SCHEMA scd
GO
CREATE TABLE dbo.Src (Id int, City nvarchar(20), Phone varchar(9), Note varchar(9), At date);
CREATE TABLE dbo.Dim (SK int, Id int, City nvarchar(20), Phone varchar(9), Note varchar(9), Starts date, Ends date);
CREATE TABLE scd.Format (Version int NOT NULL);
CREATE TABLE scd.Dimensions (LowerName nvarchar(128) NOT NULL, DimensionId int NOT NULL, Name nvarchar(128) NOT
    NULL, Revision int NOT NULL, Definition nvarchar(max) NOT NULL, AwaitedColumns nvarchar(max) NOT NULL,
    AwaitedSince int NOT NULL, Layout nvarchar(128) NOT NULL);
CREATE TABLE scd.Loads (DimensionId int NOT NULL, LoadId int NOT NULL, Kind nvarchar(128) NOT NULL, Revision int NOT
    NULL, LoadTime datetime2(7) NOT NULL, RanAt datetime2(7) NOT NULL, LoginName nvarchar(128), RunID nvarchar(400),
    TaskID nvarchar(400), NewMembers bigint NOT NULL, NewVersions bigint NOT NULL, ExpiredVersions bigint NOT NULL,
    Type1Updates bigint NOT NULL, MemberRows bigint, CurrentRows bigint, Changed bit NOT NULL, KeysAbove bigint,
    LastKey bigint, JournalLayout nvarchar(128), Watermark nvarchar(400), Backfilled nvarchar(max), Milliseconds
    bigint NOT NULL, Steps nvarchar(400) NOT NULL, UndoneAt datetime2(7));
CREATE TABLE scd.Facts (DimensionId int NOT NULL, FactTable nvarchar(400) NOT NULL, FactKey nvarchar(128) NOT NULL);
CREATE TABLE scd.Journal_Shop (scd_load int, scd_image int, scd_key bigint, scd_end datetime2(7), id_b641621f
    bigint, city_f210a382 nvarchar(4000), phone_54f29515 nvarchar(4000), note_94284883 nvarchar(4000),
    starts_7074af68 date, ends_5c67955d date);
CREATE TABLE scd.Memory_Shop (scd_load int, scd_kind int, scd_time datetime2(7), k1 int, note_94284883
    nvarchar(4000));
GO
INSERT INTO dbo.Src VALUES (1, 'Bern', 'new', 'moved', '2026-01-09');
INSERT INTO dbo.Dim VALUES (1, 1, 'Oslo', 'new', 'first', '2026-01-01', '2026-01-09');
INSERT INTO dbo.Dim VALUES (2, 1, 'Bern', 'new', 'moved', '2026-01-09', NULL);
INSERT INTO scd.Format VALUES (1);
INSERT INTO scd.Dimensions VALUES ('shop', 1, 'Shop', 1, '@BusinessKey = N''Id'', @ChangeTime = N''At'', @Clock =
    N''LOCAL'', @Deletes = N''IGNORE'', @EndDate = N''EXCLUSIVE'', @FlagValues = N''1, 0'', @Grain = N''COLUMN'',
    @JournalLoads = N''10'', @LagDays = N''0'', @Noun = N''member'', @RowFilters = N''REFUSE'', @Source =
    N''[dbo].[Src]'', @SourceKind = N''FEED'', @SurrogateKey = N''SK'', @Target = N''[dbo].[Dim]'', @Type0Changes =
    N''IGNORE'', @Type1 = N''Phone'', @Type2 = N''City'', @Untracked = N''Note'', @ValidFrom = N''Starts'', @ValidTo
    = N''Ends''', '', 0, 'a89b545b bfe64bfa 788a5a49');
INSERT INTO scd.Loads VALUES (1, 1, 'load', 1, '2027-01-02 09:18:12.461411', '2027-01-02 09:18:12.461411', 'scd', NULL, NULL, 1, 0, 0, 0, 1, 1, 1, 0, 1, 'a89b545b', NULL, NULL, 4, 'lock 0, prepare 1, capture 1, plan 1, count 0, apply 1, record 0', NULL);
INSERT INTO scd.Loads VALUES (1, 2, 'load', 1, '2027-01-02 09:18:12.477426', '2027-01-02 09:18:12.477426', 'scd', NULL, NULL, 0, 1, 1, 1, 2, 1, 1, 1, 2, 'a89b545b', NULL, NULL, 10, 'lock 0, prepare 1, capture 0, plan 1, count 0, apply 7, record 0', NULL);
INSERT INTO scd.Journal_Shop VALUES (1, 2, 1, NULL, 1, 'Oslo', 'old', 'first', '2026-01-01', NULL);
INSERT INTO scd.Journal_Shop VALUES (2, 1, 1, NULL, 1, 'Oslo', 'old', 'first', '2026-01-01', NULL);
INSERT INTO scd.Journal_Shop VALUES (2, 2, 1, NULL, 1, 'Oslo', 'new', 'first', '2026-01-01', '2026-01-09');
INSERT INTO scd.Journal_Shop VALUES (2, 2, 2, NULL, 1, 'Bern', 'new', 'moved', '2026-01-09', NULL);
INSERT INTO scd.Memory_Shop VALUES (1, 0, '2026-01-01', 1, 'first');
INSERT INTO scd.Memory_Shop VALUES (1, 0, '2026-01-05', 1, 'again');
INSERT INTO scd.Memory_Shop VALUES (2, 0, '2026-01-09', 1, 'moved');
GO
CREATE VIEW scd.JournalView_Shop AS SELECT * FROM scd.Journal_Shop
GO
CREATE VIEW scd.MemoryView_Shop AS SELECT * FROM scd.Memory_Shop
