prepareReport();
prepareDownloads();
preparePlayer();
prepareInstances();
watchAddress();
