package markup

import (
	"slices"
	"strings"
	"sync"
)

// Is reports whether the item has one of the types, or a schema.org subtype of one.
// Letter case does not matter. Open Graph's types are not schema.org's, so its "article" is no Article.
func (item *Item) Is(types ...string) bool {
	if item.Syntax == OpenGraph {
		return slices.ContainsFunc(item.Types, func(own string) bool { return slices.Contains(types, own) })
	}
	return slices.ContainsFunc(item.Types, func(own string) bool { return descends(own, types) })
}

func descends(name string, from []string) bool {
	return slices.ContainsFunc(from, func(other string) bool { return strings.EqualFold(name, other) }) ||
		slices.ContainsFunc(parentsOf(name), func(parent string) bool { return descends(parent, from) })
}

func parentsOf(name string) []string { return parents()[strings.ToLower(name)] }

var parents = sync.OnceValue(func() map[string][]string {
	byType, parent := map[string][]string{}, ""
	for word := range strings.FieldsSeq(subtypes) {
		if name, isParent := strings.CutSuffix(word, ":"); isParent {
			parent = name
		} else {
			key := strings.ToLower(word)
			byType[key] = append(byType[key], parent)
		}
	}
	return byType
})

// subtypes lists schema.org types, each with its direct subtypes. It is whole below Article, Product,
// Organization, Event, Offer, Rating, Review and WebPage, and has the common types elsewhere.
const subtypes = `
Article: AdvertiserContentArticle NewsArticle Report SatiricalArticle ScholarlyArticle SocialMediaPosting TechArticle
NewsArticle: AnalysisNewsArticle AskPublicNewsArticle BackgroundNewsArticle OpinionNewsArticle ReportageNewsArticle
	ReviewNewsArticle
ScholarlyArticle: MedicalScholarlyArticle
SocialMediaPosting: BlogPosting DiscussionForumPosting
BlogPosting: LiveBlogPosting
TechArticle: APIReference
Product: DietarySupplement Drug IndividualProduct ProductCollection ProductGroup ProductModel SomeProducts Vehicle
Vehicle: BusOrCoach Car Motorcycle MotorizedBicycle
Organization: Airline Consortium Cooperative Corporation EducationalOrganization FundingScheme GovernmentOrganization
	LibrarySystem LocalBusiness MedicalOrganization NewsMediaOrganization NGO OnlineBusiness PerformingGroup PoliticalParty
	Project ResearchOrganization SearchRescueOrganization SportsOrganization WorkersUnion
EducationalOrganization: CollegeOrUniversity ElementarySchool HighSchool MiddleSchool Preschool School
LocalBusiness: AnimalShelter ArchiveOrganization AutomotiveBusiness ChildCare Dentist DryCleaningOrLaundry EmergencyService
	EmploymentAgency EntertainmentBusiness FinancialService FoodEstablishment GovernmentOffice HealthAndBeautyBusiness
	HomeAndConstructionBusiness InternetCafe LegalService Library LodgingBusiness MedicalBusiness ProfessionalService
	RadioStation RealEstateAgent RecyclingCenter SelfStorage ShoppingCenter SportsActivityLocation Store TelevisionStation
	TouristInformationCenter TravelAgency
AutomotiveBusiness: AutoBodyShop AutoDealer AutoPartsStore AutoRental AutoRepair AutoWash GasStation MotorcycleDealer
	MotorcycleRepair
EmergencyService: FireStation Hospital PoliceStation
EntertainmentBusiness: AdultEntertainment AmusementPark ArtGallery Casino ComedyClub MovieTheater NightClub
FinancialService: AccountingService AutomatedTeller BankOrCreditUnion InsuranceAgency
FoodEstablishment: Bakery BarOrPub Brewery CafeOrCoffeeShop Distillery FastFoodRestaurant IceCreamShop Restaurant Winery
GovernmentOffice: PostOffice
HealthAndBeautyBusiness: BeautySalon DaySpa HairSalon HealthClub NailSalon TattooParlor
HomeAndConstructionBusiness: Electrician GeneralContractor HousePainter HVACBusiness Locksmith MovingCompany Plumber
	RoofingContractor
LegalService: Attorney Notary
LodgingBusiness: BedAndBreakfast Campground Hostel Hotel Motel Resort VacationRental
Resort: SkiResort
MedicalBusiness: Audiology CommunityHealth Dentist Dermatology DietNutrition Emergency Geriatric Gynecologic MedicalClinic
	Midwifery Nursing Obstetric Oncologic Ophthalmology Optician Optometric Otolaryngologic Pediatric Pharmacy Physician
	Physiotherapy PlasticSurgery Podiatric PrimaryCare Psychiatric PublicHealth
MedicalClinic: CovidTestingFacility
Physician: IndividualPhysician PhysiciansOffice
SportsActivityLocation: BowlingAlley ExerciseGym GolfCourse HealthClub PublicSwimmingPool SkiResort SportsClub
	StadiumOrArena TennisComplex
Store: AutoPartsStore BikeStore BookStore ClothingStore ComputerStore ConvenienceStore DepartmentStore ElectronicsStore
	Florist FurnitureStore GardenStore GroceryStore HardwareStore HobbyShop HomeGoodsStore JewelryStore LiquorStore
	MensClothingStore MobilePhoneStore MovieRentalStore MusicStore OfficeEquipmentStore OutletStore PawnShop PetStore ShoeStore
	SportingGoodsStore TireShop ToyStore WholesaleStore
MedicalOrganization: Dentist DiagnosticLab Hospital MedicalClinic Pharmacy Physician VeterinaryCare
OnlineBusiness: OnlineStore
OnlineStore: OnlineMarketplace
PerformingGroup: DanceGroup MusicGroup TheaterGroup
Project: FundingAgency ResearchProject
SportsOrganization: SportsTeam
Event: BusinessEvent ChildrensEvent ComedyEvent ConferenceEvent CourseInstance DanceEvent DeliveryEvent EducationEvent
	EventSeries ExhibitionEvent Festival FoodEvent Hackathon LiteraryEvent MusicEvent PerformingArtsEvent PublicationEvent
	SaleEvent ScreeningEvent SocialEvent SportsEvent TheaterEvent UserInteraction VisualArtsEvent
PublicationEvent: BroadcastEvent OnDemandEvent
UserInteraction: UserBlocks UserCheckins UserComments UserDownloads UserLikes UserPageVisits UserPlays UserPlusOnes
	UserTweets
Offer: AggregateOffer OfferForLease OfferForPurchase
Rating: AggregateRating EndorsementRating
AggregateRating: EmployerAggregateRating
Review: ClaimReview CriticReview EmployerReview MediaReview Recommendation UserReview
CriticReview: ReviewNewsArticle
WebPage: AboutPage CheckoutPage CollectionPage ContactPage FAQPage ItemPage MedicalWebPage ProfilePage QAPage
	RealEstateListing SearchResultsPage
CollectionPage: MediaGallery
MediaGallery: ImageGallery VideoGallery
PriceSpecification: CompoundPriceSpecification DeliveryChargeSpecification PaymentChargeSpecification UnitPriceSpecification
Place: Accommodation AdministrativeArea CivicStructure Landform LandmarksOrHistoricalBuildings LocalBusiness Residence
	TouristAttraction TouristDestination
HowTo: Recipe
ItemList: BreadcrumbList OfferCatalog
CreativeWork: Article Blog Book Comment Course Dataset HowTo MediaObject Movie Review SoftwareApplication WebPage WebSite
MediaObject: AudioObject ImageObject VideoObject
SoftwareApplication: MobileApplication VideoGame WebApplication
ContactPoint: PostalAddress
`
