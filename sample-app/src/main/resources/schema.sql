-- 5,000 generated books. One statement, so that an instance which finds the table leaves its rows alone.
CREATE TABLE IF NOT EXISTS book (
    id        BIGINT PRIMARY KEY,
    title     VARCHAR(200) NOT NULL, -- 100 characters: H2 counts an emoji as two.
    subject   VARCHAR(20)  NOT NULL,
    published INT          NOT NULL
) AS
SELECT id,
       -- The lists' lengths share no factor, so no title repeats.
       ARRAY['An Atlas of', 'Notes on', 'A Year of', 'Mapping', 'The Last', 'In Praise of', 'Among',
             'A Guide to', 'Beyond', 'The Age of', 'Drawing', 'Letters on', 'Finding'][MOD(id, 13) + 1]
           || ' ' ||
       ARRAY['Quiet', 'Northern', 'Hidden', 'Ancient', 'Small', 'Distant', 'Winter', 'Wild', 'Lost', 'Early',
             'Coastal', 'Painted', 'Common', 'Southern', 'Rare', 'Modern', 'Great', 'Island', 'Curious'][MOD(id, 19) + 1]
           || ' ' ||
       ARRAY['Rivers', 'Clocks', 'Gardens', 'Comets', 'Bridges', 'Moths', 'Harbours', 'Alphabets', 'Glaciers',
             'Engines', 'Orchards', 'Markets', 'Ferns', 'Towers', 'Tides', 'Looms', 'Owls', 'Railways', 'Moons',
             'Kitchens', 'Caves', 'Songs', 'Ships'][MOD(id, 23) + 1],
       ARRAY['Geography', 'Craft', 'Gardening', 'Astronomy', 'Building', 'Nature', 'Travel', 'Language', 'Geology',
             'Machines', 'Gardening', 'History', 'Botany', 'Building', 'Science', 'Craft', 'Nature', 'Travel',
             'Astronomy', 'Food', 'Geology', 'Music', 'History'][MOD(id, 23) + 1],
       1950 + MOD(id * 31, 73)
FROM SYSTEM_RANGE(1, 5000) AS ids(id);
