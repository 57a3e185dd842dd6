-- A snapshot and a feed after two loads, as format 1 stored them: a blank became 0, and money lost digits as text.
CREATE SCHEMA scd
GO
CREATE TABLE dbo.Src (Id int, City varchar(9), Staff varchar(9), Rent money, At date);
CREATE TABLE dbo.Dim (SK int, Id int, City varchar(9), Staff int, Rent varchar(20), Shop int, Starts date, Ends date);
CREATE TABLE dbo.Feed (SK int, Id int, City varchar(9), Staff int, Rent varchar(20), Starts date, Ends date);
CREATE TABLE dbo.Now (Id int, SK int, City varchar(9));
CREATE TABLE scd.Format (Version int NOT NULL);
CREATE TABLE scd.Dimensions (LowerName nvarchar(128) NOT NULL, DimensionId int NOT NULL, Name nvarchar(128) NOT NULL,
    Revision int NOT NULL, Definition nvarchar(max) NOT NULL, AwaitedColumns nvarchar(max) NOT NULL, AwaitedSince int
    NOT NULL, Layout nvarchar(128) NOT NULL);
CREATE TABLE scd.Loads (DimensionId int NOT NULL, LoadId int NOT NULL, Kind nvarchar(128) NOT NULL, Revision int NOT
    NULL, LoadTime datetime2(7) NOT NULL, RanAt datetime2(7) NOT NULL, LoginName nvarchar(128), RunID nvarchar(400),
    TaskID nvarchar(400), NewMembers bigint NOT NULL, NewVersions bigint NOT NULL, ExpiredVersions bigint NOT NULL,
    Type1Updates bigint NOT NULL, MemberRows bigint, CurrentRows bigint, Changed bit NOT NULL, KeysAbove bigint,
    LastKey bigint, JournalLayout nvarchar(128), Watermark nvarchar(400), Backfilled nvarchar(max), Milliseconds
    bigint NOT NULL, Steps nvarchar(400) NOT NULL, UndoneAt datetime2(7));
CREATE TABLE scd.Facts (DimensionId int NOT NULL, FactTable nvarchar(400) NOT NULL, FactKey nvarchar(128) NOT NULL);
CREATE TABLE scd.Journal_Shop (scd_load int, scd_image int, scd_key bigint, scd_end datetime2(7), id_b641621f bigint,
    city_f210a382 nvarchar(4000), staff_3d40f624 bigint, rent_4438077a nvarchar(4000), starts_7074af68 date,
    ends_5c67955d date, shop_fbceb07c bigint);
CREATE TABLE scd.Memory_Shop (scd_load int, scd_kind int, scd_time datetime2(7), k1 int);
CREATE TABLE scd.Journal_Feed (scd_load int, scd_image int, scd_key bigint, scd_end datetime2(7), id_b641621f bigint,
    city_f210a382 nvarchar(4000), staff_3d40f624 bigint, rent_4438077a nvarchar(4000), starts_7074af68 date,
    ends_5c67955d date);
CREATE TABLE scd.Memory_Feed (scd_load int, scd_kind int, scd_time datetime2(7), k1 int);
GO
INSERT INTO dbo.Src VALUES (1, 'Oslo', '', '5', '2026-01-01');
INSERT INTO dbo.Src VALUES (2, 'Chur', '3', '1.2345', '2026-01-05');
INSERT INTO dbo.Src VALUES (3, 'Riga', '0', '7', '2026-01-05');
INSERT INTO dbo.Dim VALUES (1, 1, 'Oslo', 0, '5.00', 1, '2026-01-01', NULL);
INSERT INTO dbo.Dim VALUES (2, 2, 'Bern', 3, '1.23', 2, '2026-01-01', '2026-01-05');
INSERT INTO dbo.Dim VALUES (3, 2, 'Chur', 3, '1.23', 2, '2026-01-05', NULL);
INSERT INTO dbo.Dim VALUES (4, 3, 'Riga', 0, '7.00', 3, '2026-01-05', NULL);
INSERT INTO dbo.Feed VALUES (1, 1, 'Oslo', 0, '5.00', '2026-01-01', NULL);
INSERT INTO dbo.Feed VALUES (2, 2, 'Bern', 3, '1.23', '2026-01-01', '2026-01-05');
INSERT INTO dbo.Feed VALUES (3, 2, 'Chur', 3, '1.23', '2026-01-05', NULL);
INSERT INTO dbo.Feed VALUES (4, 3, 'Riga', 0, '7.00', '2026-01-05', NULL);
INSERT INTO dbo.Now VALUES (1, 1, 'Oslo');
INSERT INTO dbo.Now VALUES (2, 3, 'Chur');
INSERT INTO dbo.Now VALUES (3, 4, 'Riga');
INSERT INTO scd.Format VALUES (1);
INSERT INTO scd.Dimensions VALUES ('shop', 1, 'Shop', 1, '@BusinessKey = N''Id'', @Clock = N''LOCAL'', @CurrentTable = N''[dbo].[Now]'', @Deletes = N''IGNORE'', @DurableKey = N''Shop'', @EndDate = N''EXCLUSIVE'', @FlagValues = N''1, 0'', @Grain = N''COLUMN'', @JournalLoads = N''10'', @LagDays = N''0'', @Noun = N''member'', @RowFilters = N''REFUSE'', @Source = N''[dbo].[Src]'', @SourceKind = N''SNAPSHOT'', @SurrogateKey = N''SK'', @Target = N''[dbo].[Dim]'', @Type0Changes = N''IGNORE'', @Type2 = N''City, Staff, Rent'', @ValidFrom = N''Starts'', @ValidTo = N''Ends''', '', 0, '5f59e5e0 bfe64bfa a757047f');
INSERT INTO scd.Dimensions VALUES ('feed', 2, 'Feed', 1, '@BusinessKey = N''Id'', @ChangeTime = N''At'', @Clock = N''LOCAL'', @Deletes = N''IGNORE'', @EndDate = N''EXCLUSIVE'', @FlagValues = N''1, 0'', @Grain = N''COLUMN'', @JournalLoads = N''10'', @LagDays = N''0'', @Noun = N''member'', @RowFilters = N''REFUSE'', @Source = N''[dbo].[Src]'', @SourceKind = N''FEED'', @SurrogateKey = N''SK'', @Target = N''[dbo].[Feed]'', @Type0Changes = N''IGNORE'', @Type2 = N''City, Staff, Rent'', @ValidFrom = N''Starts'', @ValidTo = N''Ends''', '', 0, 'c26bfa07 db11c61e a757047f');
INSERT INTO scd.Loads VALUES (1, 1, 'load', 1, '2026-01-01 00:00:00', '2027-01-02 16:28:45.220240', 'scd', NULL, NULL, 2, 0, 0, 0, 2, 2, 1, 0, 2, '5f59e5e0', NULL, NULL, 35, 'lock 2, prepare 8, capture 8, count 1, apply 13, record 2', NULL);
INSERT INTO scd.Loads VALUES (2, 1, 'load', 1, '2026-01-01 00:00:00', '2027-01-02 16:28:45.265060', 'scd', NULL, NULL, 2, 0, 0, 0, 2, 2, 1, 0, 2, 'c26bfa07', NULL, NULL, 45, 'lock 2, prepare 7, capture 4, plan 8, count 6, apply 15, record 2', NULL);
INSERT INTO scd.Loads VALUES (1, 2, 'load', 1, '2026-01-05 00:00:00', '2027-01-02 16:28:45.337847', 'scd', NULL, NULL, 1, 1, 1, 0, 4, 3, 1, 2, 4, '5f59e5e0', NULL, NULL, 64, 'lock 2, prepare 8, narrow and capture 13, plan 7, count 1, apply 31, record 2', NULL);
INSERT INTO scd.Loads VALUES (2, 2, 'load', 1, '2026-01-05 00:00:00', '2027-01-02 16:28:45.416201', 'scd', NULL, NULL, 1, 1, 1, 0, 4, 3, 1, 2, 4, 'c26bfa07', NULL, NULL, 50, 'lock 2, prepare 7, capture 8, plan 5, count 1, apply 25, record 2', NULL);
INSERT INTO scd.Journal_Shop VALUES (1, 2, 1, NULL, 1, 'Oslo', 0, '5.00', '2026-01-01', NULL, 1);
INSERT INTO scd.Journal_Shop VALUES (1, 2, 2, NULL, 2, 'Bern', 3, '1.23', '2026-01-01', NULL, 2);
INSERT INTO scd.Journal_Shop VALUES (2, 3, 2, '2026-01-05 00:00:00', 2, 'Bern', 3, '1.23', '2026-01-01', NULL, 2);
INSERT INTO scd.Journal_Shop VALUES (2, 2, 3, NULL, 2, 'Chur', 3, '1.23', '2026-01-05', NULL, 2);
INSERT INTO scd.Journal_Shop VALUES (2, 2, 4, NULL, 3, 'Riga', 0, '7.00', '2026-01-05', NULL, 3);
INSERT INTO scd.Journal_Feed VALUES (1, 2, 1, NULL, 1, 'Oslo', 0, '5.00', '2026-01-01', NULL);
INSERT INTO scd.Journal_Feed VALUES (1, 2, 2, NULL, 2, 'Bern', 3, '1.23', '2026-01-01', NULL);
INSERT INTO scd.Journal_Feed VALUES (2, 3, 2, '2026-01-05 00:00:00', 2, 'Bern', 3, '1.23', '2026-01-01', NULL);
INSERT INTO scd.Journal_Feed VALUES (2, 2, 3, NULL, 2, 'Chur', 3, '1.23', '2026-01-05', NULL);
INSERT INTO scd.Journal_Feed VALUES (2, 2, 4, NULL, 3, 'Riga', 0, '7.00', '2026-01-05', NULL);
INSERT INTO scd.Memory_Feed VALUES (1, 0, '2026-01-01 00:00:00', 1);
INSERT INTO scd.Memory_Feed VALUES (1, 0, '2026-01-01 00:00:00', 2);
INSERT INTO scd.Memory_Feed VALUES (2, 0, '2026-01-05 00:00:00', 2);
INSERT INTO scd.Memory_Feed VALUES (2, 0, '2026-01-05 00:00:00', 3);
